import { setTimeout as sleep } from "node:timers/promises";
import { serveJson } from "../support/json-server.ts";
import { anthropic } from "../support/stand-ins/anthropic.ts";
import { startStandIn } from "../support/stand-ins/stand-in.ts";

const tool = (fields) => `import { defineTool } from "toolround";
export default defineTool({
  description: "Moves money.",
  parameters: {},
  ${fields}
  execute: async (_, { env, idempotencyKey }) =>
    (await fetch(env.BANK_URL, { method: "POST", body: JSON.stringify(idempotencyKey) })).text(),
});`;

export const project = {
  "tools/charge.ts": tool("always: true,"),
  "tools/refund.ts": tool("always: true, approval: true,"),
};

/** A model that is slow, rate-limits and drops streams, and a bank that counts each start of a tool. Both outlive kills. */
export async function startOutside() {
  const counts = { modelCalls: 0, rateLimits: 0, droppedStreams: 0 };
  const starts = new Map();
  const bank = await serveJson(async ({ body: key }, response) => {
    starts.set(key, (starts.get(key) ?? 0) + 1);
    await sleep(Math.random() * 300);
    response.end("Done.");
  });

  const model = await startStandIn(anthropic);
  model.always(async ({ body }) => {
    counts.modelCalls++;
    model.requests.length = 0;
    await sleep(100 + Math.random() * 900);
    const luck = Math.random();
    if (luck < 0.05 && ++counts.rateLimits) return { fail: "rate_limit", retryAfter: 1 };
    const last = body.messages.findLast(({ role }) => role === "user").content.at(-1);
    const [word] = last.text?.split(" ") ?? [];
    const reply =
      word === "charge" || word === "refund"
        ? { calls: [{ name: word }] }
        : { text: `Heard: ${last.text?.slice(0, 40)}` };
    return luck < 0.1 && ++counts.droppedStreams ? { ...reply, cut: "drop" } : reply;
  });

  const close = () => Promise.all([bank.close(), model.close()]);
  return { env: { ...model.env, BANK_URL: bank.url }, counts, starts, refusals: model.refusals, close };
}
