import { createWorker } from "../../functions/cloudflare.ts";
import { defineTool } from "../../shared/index.ts";
import { appInMemory } from "../../shared/testing/app-in-memory.ts";
import { call, ScriptedModel } from "../../shared/testing/scripted-model.ts";

let latest: DurableObjectState;

/** Gives streams every chance to run, but not the event loop, which would commit the open transaction. */
async function loseUnconfirmedWrites() {
  for (let i = 0; i < 10_000; i++) await null;
  latest.abort("The machine is gone.");
}

const tools = {
  refund: defineTool({ description: "Refund.", approval: true, execute: () => "Refunded." }),
  doomed: defineTool({ description: "Never starts.", approval: { when: loseUnconfirmedWrites }, execute: () => "" }),
};

/** Calls the tool that the message names. */
const scripted = new ScriptedModel(async ({ entries }) => {
  await scheduler.wait(200);
  const last = entries.at(-1);
  return last.role === "user" ? call(last.parts[0].text) : "Done.";
});

const built = createWorker(appInMemory({ tools, config: { model: "scripted/model" }, providers: { scripted } }));

export class Conversation extends built.Conversation {
  alarm() {
    latest = this.ctx;
    return super.alarm();
  }
}
export const { UserValues } = built;

export default {
  /** A stream that breaks off is answered with all that left the object, of which a reset socket could drop the end. */
  async fetch(request, env) {
    const response = await built.worker.fetch(request, env);
    const chunks = [];
    await response.body.pipeTo(new WritableStream({ write: (chunk) => void chunks.push(chunk) })).catch(() => {});
    return new Response(new Blob(chunks), response);
  },
};
