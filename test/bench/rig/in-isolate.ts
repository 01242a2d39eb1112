import app from "toolround/app";
import { createApp } from "../../../functions/app.ts";
import { runRound } from "../../../shared/round/round.ts";
import { createRuntime, type Runtime } from "../../../shared/runtime/runtime.ts";
import { memoryStore } from "../../../shared/store/memory.ts";

// The built app with its logs kept as text in the isolate, which is the store that the peers are given.

let runtime: Runtime;
let rounds = Promise.resolve();
const store = memoryStore((key, wakeAt) => {
  if (wakeAt <= Date.now()) rounds = rounds.then(() => runRound(runtime, key));
});
const api = createApp({ runtime: () => runtime });

export default {
  async fetch(request, env) {
    if (request.url.includes("/log/")) return copyLog(request);
    // Every cache of a conversation hangs on the runtime.
    if (!runtime || request.headers.has("Bench-Forget")) runtime = createRuntime(app, { name: "memory", env, store });
    const response = await api.fetch(request);
    if (response.headers.get("Content-Type") === "text/event-stream") return response;
    for (let last = null; last !== rounds; await last) last = rounds;
    return response;
  },
};

async function copyLog(request) {
  const key = { owner: "operator", id: request.url.split("/").at(-1) };
  if (request.method === "GET") return Response.json(await store.log.read(key, 0));
  for (const commit of await request.json()) await store.log.append(key, commit, undefined);
  return Response.json({});
}
