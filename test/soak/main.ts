import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import pMap from "p-map";
import { choosePort } from "../../infra/cli/port.ts";
import { liveMegabytes } from "../bench/rig/heap.ts";
import { startDevServer } from "../support/dev-server.ts";
import { project, startOutside } from "./outside.ts";
import { workerdOf } from "./process.ts";

// Many conversations on workerd, against a model that misbehaves: first with kill -9, then without, to watch the memory.

const { values } = parseArgs({ options: { conversations: { type: "string", default: "1000" } } });
const conversations = Number(values.conversations);
const atOnce = 100;
const giveUpAfter = 10 * 60_000;

const outside = await startOutside();
const inspectorPort = await choosePort("0");
const server = await startDevServer({ files: project, env: outside.env, args: ["--inspect", String(inspectorPort)] });
const faults = [];
const counts = { kills: 0, approvals: 0, unknownOutcomes: 0, retriedTurns: 0 };

/** Repeats a request until the server is there to answer it. */
async function request(path, init = {}) {
  for (const deadline = Date.now() + giveUpAfter; Date.now() < deadline; await sleep(300)) {
    const answer = await server
      .fetch(path, init)
      .then(async (response) => response.status < 500 && { status: response.status, body: await response.json() })
      .catch(() => false);
    if (answer) return answer;
  }
  throw new Error(`No answer to ${path}.`);
}

/** Sends each message once it is acknowledged, and then only watches and approves: nothing here wakes a stuck run. */
async function converse(id) {
  const path = `/v1/conversations/${id}`;
  const texts = ["charge", "refund", "thanks"].map((word) => `${word} ${id}`);
  for (const text of texts) {
    const { status } = await request(`${path}/messages`, { json: { text }, headers: { "idempotency-key": text } });
    if (status !== 202) return faults.push(`${id}: a message got ${status}`);
  }
  for (const deadline = Date.now() + giveUpAfter; Date.now() < deadline; ) {
    const { body: view } = await request(`${path}?wait=20`);
    if (view.status === "idle") return audit(id, texts, view);
    if (view.status === "failed" && ++counts.retriedTurns) await request(`${path}/retry`, { method: "POST" });
    for (const approval of view.approvals.filter(({ status }) => status === "pending"))
      await request(`/v1/approvals/${approval.id}`, { json: { decision: "approve" } });
  }
  faults.push(`${id}: stuck`);
}

function audit(id, texts, { messages, approvals, unknownCalls }) {
  const heard = messages.filter(({ role }) => role === "user").map(({ text }) => text);
  if (String(heard) !== String(texts)) faults.push(`${id}: holds the messages ${heard}`);
  if (!messages.some(({ text }) => text === `Heard: thanks ${id}`))
    faults.push(`${id}: the last message has no answer`);
  for (const call of messages.flatMap(({ calls = [] }) => calls)) {
    const starts = outside.starts.get(call.id) ?? 0;
    const result = messages.findLast(({ callId }) => callId === call.id);
    const isApproved = approvals.some(({ callId, status }) => callId === call.id && status === "approved");
    if (starts > 1) faults.push(`${id}: ${call.tool} started ${starts} times`);
    if (!result || (!result.isError && starts === 0)) faults.push(`${id}: ${call.tool} has no true result`);
    if (call.tool === "refund" && starts > 0 && !isApproved) faults.push(`${id}: a refund ran unapproved`);
  }
  counts.approvals += approvals.length;
  counts.unknownOutcomes += unknownCalls.length;
}

async function phase(name, length, atEachTenth = undefined) {
  const started = Date.now();
  let done = 0;
  const ids = Array.from({ length }, (_, i) => `${name}-${i}`);
  const count = () => ++done % Math.ceil(length / 10) === 0 && done < length && atEachTenth?.();
  await pMap(ids, (id) => converse(id).then(count), { concurrency: atOnce });
  console.log(`${name}: ${length} conversations in ${Math.round((Date.now() - started) / 1000)} s`);
}

const [memory, processMemory] = [[], []];

async function assertEvicted(wave) {
  const now = () => workerdOf(server.group());
  if (now().liveObjects === 0) faults.push(`${wave}: no live object was seen, so their eviction cannot be checked`);
  for (let seconds = 0; seconds < 60 && now().liveObjects > 0; seconds++) await sleep(1000);
  const { liveObjects, megabytes } = now();
  if (liveObjects > 0) faults.push(`${wave}: ${liveObjects} idle conversations were not evicted within a minute`);
  processMemory.push(megabytes);
}

try {
  let restarting = Promise.resolve();
  await phase("killed", conversations, () => {
    counts.kills++;
    restarting = restarting.then(() => server.restart());
  });
  await restarting;
  // Each wave is followed by enough quiet for its objects to be evicted. What the isolate then holds, it has kept.
  for (let wave = 1; wave <= 4; wave++) {
    await phase(`wave${wave}`, conversations / 2);
    if (process.platform === "linux") await assertEvicted(`wave${wave}`);
    else await sleep(15_000);
    memory.push(Number((await liveMegabytes(inspectorPort)).toFixed(1)));
  }
} finally {
  await server.stop();
  await outside.close();
}

if (memory.at(-1) > memory[0] * 1.2) faults.push(`the isolate grew from ${memory[0]} MB to ${memory.at(-1)} MB`);
faults.push(...outside.refusals.map((reason) => `the provider refused a request: ${reason}`));

console.log({
  ...counts,
  ...outside.counts,
  toolStarts: outside.starts.size,
  isolateMegabytes: memory.join(" "),
  processMegabytes: processMemory.join(" "),
});
console.log(faults.length === 0 ? "No faults." : faults.join("\n"));
process.exitCode = faults.length === 0 ? 0 : 1;
