import worker, { Conversation as Plain } from "./index.js";

// Wraps a built Worker, ours or Cloudflare's, to count what its objects store. It is never in a run that is timed.

export * from "./index.js";

let written = 0;
const sizeOf = (value) =>
  value?.byteLength ?? new Blob([typeof value === "string" ? value : JSON.stringify(value)]).size;

function count(target, method, stored) {
  const plain = target[method].bind(target);
  target[method] = (...args) => {
    for (const value of stored(...args)) written += sizeOf(value ?? "");
    return plain(...args);
  };
}

export class Conversation extends Plain {
  constructor(state, env) {
    for (const target of [state.storage, state.storage.kv]) count(target, "put", (key, value) => [key, value]);
    count(state.storage.sql, "exec", (query, ...values) => (/^\s*(insert|update|replace)/i.test(query) ? values : []));
    super(state, env);
  }
}

async function copyLog(request, env) {
  const key = { owner: "operator", id: request.url.split("/").at(-1) };
  const object = env.CONVERSATIONS.getByName(`${key.owner}/${key.id}`);
  await Promise.all((await request.json()).map((commit) => object.append(key, commit, undefined)));
  return Response.json({});
}

export default {
  fetch(request, env, context) {
    if (request.url.endsWith("/written")) return Response.json(written);
    return request.url.includes("/log/") ? copyLog(request, env) : worker.fetch(request, env, context);
  },
};
