import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { cpuOf, median, start } from "../rig/contender.ts";
import { toolround } from "../rig/ours.ts";
import { scriptOf } from "../rig/script.ts";
import { authorization } from "../rig/toolround.ts";

const megabyte = Buffer.alloc(2 ** 20, " ");

/** Sends the pieces until it is answered. Without a length among the headers, the body goes in chunks. */
async function send(url, pieces, headers = {}) {
  const outgoing = request(url, {
    method: "POST",
    agent: false,
    headers: { ...authorization, "Content-Type": "application/json", Connection: "keep-alive", ...headers },
  });
  const answer = once(outgoing, "response").then(([response]) => json(response));
  // The server hangs up once it has answered, and a write after that would lose the answer.
  outgoing.on("error", () => {});
  for (const piece of pieces) {
    outgoing.write(piece);
    if (piece === megabyte && (await Promise.race([answer, sleep(30)]))) break;
  }
  outgoing.end();
  return answer.finally(() => outgoing.destroy());
}

/** The CPU that it takes to refuse what is past a limit, on Durable Objects. The bodies are far past theirs. */
export async function limits({ passes }) {
  const app = toolround("toolround", {
    durable: true,
    variables: { HOOK_SECRET: "secret" },
    // A model call that never ends keeps a conversation's messages waiting.
    code: `webhooks: { github: toolround.webhooks.github({ secretEnv: "HOOK_SECRET", toMessage: () => null }) },
      hooks: { beforeModel: () => new Promise(() => {}) }`,
  });
  const running = await start(app, await app.build({ tools: 50 }));
  const messages = (id) => `${running.url}/v1/conversations/${id}/messages`;
  const message = (text = scriptOf(0).question) => [JSON.stringify({ text })];
  const huge = Array(500).fill(megabyte);
  const form = { "Content-Type": "multipart/form-data; boundary=b" };
  const file = '--b\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n';

  const refusalMs = {};
  async function measure(limit, how, attempt) {
    const samples = [];
    const refused = async () => assert.match((await attempt()).detail ?? "", new RegExp(`limits.${limit}`));
    for (let pass = 0; pass < passes; pass++) samples.push(await cpuOf(running, refused));
    refusalMs[`${limit}, ${how}`] = median(samples);
  }

  for (const [limit, url, pieces, headers] of [
    ["bodyBytes", messages("body"), huge, {}],
    ["webhookBytes", `${running.url}/v1/webhooks/github`, huge, {}],
    ["attachmentBytes", messages("file"), [file, ...huge], form],
  ]) {
    const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
    await measure(limit, "500 MB, declared", () => send(url, pieces, { ...headers, "Content-Length": length }));
    await measure(limit, "500 MB, in chunks", () => send(url, pieces, headers));
  }
  await measure("bodyDepth", "a million levels", () => send(messages("deep"), ["[".repeat(1e6), "]".repeat(1e6)]));

  for (const [limit, count, attempt] of [
    ["waitingMessages", 102, () => send(messages("queue"), message())],
    ["messagesPerMinute", 60, () => send(messages("rate"), message(), { "Toolround-User": "ada" })],
    ["conversationCharacters", 17, () => send(messages("full"), message("x".repeat(2 ** 20)))],
  ]) {
    for (let i = 0; i < count; i++) await attempt();
    await measure(limit, "one more message", attempt);
  }
  await running.stop();
  return { refusalMs };
}
