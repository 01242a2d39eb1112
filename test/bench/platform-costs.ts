// Counts what a round is billed for, and times how long streamed text takes to reach a client on AWS.
// Run it with: node test/bench/platform-costs.ts

import { setTimeout as sleep } from "node:timers/promises";
import { follow } from "../../shared/conversation/follow.ts";
import { sendMessage } from "../../shared/conversation/send.ts";
import { runRound } from "../../shared/round/round.ts";
import { endUser } from "../../shared/runtime/identity.ts";
import { createRuntime } from "../../shared/runtime/runtime.ts";
import { appInMemory } from "../../shared/testing/app-in-memory.ts";
import { call, ScriptedModel } from "../../shared/testing/scripted-model.ts";
import { startAws } from "../support/aws-services.ts";

const turns = 3;
const text = "word ".repeat(100);
const caller = endUser("ann");

/** A turn is two tool calls and an answer. Each model call takes 4 s, and the answer streams all that time. */
const model = new ScriptedModel(async ({ entries }, io) => {
  const replies = entries.filter(({ role }) => role === "assistant").length;
  if (replies % 3 < 2) return sleep(4000, call("look_up"));
  let answer = "";
  for (const end = Date.now() + 4000; Date.now() < end; await sleep(110)) {
    const delta = `${Date.now()} `;
    io.onDelta("text", delta);
    answer += delta;
  }
  return answer;
});
const tools = { look_up: { description: "Looks something up.", parameters: {}, execute: () => text } };
const app = appInMemory({ tools, config: { model: "scripted/model" }, providers: { scripted: model } });

/** Every invocation starts with empty caches, which is the dearest case. */
function invocation(aws) {
  const opened = aws.open();
  return { ...opened, runtime: createRuntime(app, { name: "aws", env: {}, store: opened.store, log() {} }) };
}

const key = { owner: caller.owner, id: "chat" };
const callsOf = (aws, wanted) => aws.calls.filter(({ operation }) => operation === wanted);

async function converse(aws, count) {
  for (let turn = 0, delivered = 0; turn < count; turn++) {
    await sendMessage(invocation(aws).runtime, key, { caller, text });
    for (; delivered < callsOf(aws, "SendMessage").length; delivered++) {
      const { runtime, duringRound } = invocation(aws);
      await duringRound(key, () => runRound(runtime, key));
    }
    await invocation(aws).sweep();
  }
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const bytesOf = (item = {}) => sum(Object.entries(item).map(([name, { S, N }]) => Buffer.byteLength(name + (S ?? N))));

/** By DynamoDB's rules: a unit for each KB written or 4 KB read, and one more for each change to the index. */
async function countOperations() {
  const aws = await startAws();
  await converse(aws, turns);
  const items = await aws.items();
  const stored = ({ pk, sk }) => items.find((item) => item.pk.S === pk.S && item.sk.S === sk.S);
  const [puts, updates] = [callsOf(aws, "PutItem"), callsOf(aws, "UpdateItem")];
  const putsTo = (kind) => puts.filter(({ input }) => input.Item.pk.S.startsWith(kind)).length;
  // The sweep's own queries run every minute whatever the load, so they are no part of a round.
  const reads = [...callsOf(aws, "Query"), ...callsOf(aws, "GetItem")].filter(({ input }) => !input.IndexName);
  const counts = {
    commits: putsTo("log#"),
    "live chunks": putsTo("live#"),
    "listing writes": putsTo("list#"),
    "value writes": updates.filter(({ input }) => input.Key.sk.S === "value").length,
    "wake-ups": callsOf(aws, "SendMessage").length,
    "write units":
      sum(puts.map(({ input }) => Math.ceil(bytesOf(input.Item) / 1024) + (input.Item.shard ? 1 : 0))) +
      sum(
        updates.map(({ input }) => Math.ceil(bytesOf(stored(input.Key)) / 1024) + (input.Key.sk.S === "value" ? 0 : 1)),
      ),
    "read units": sum(
      reads.map(({ output }) => Math.ceil(sum((output.Items ?? [output.Item]).map(bytesOf)) / 4096) || 1),
    ),
    "bytes kept": sum(items.filter(({ expires }) => !expires).map(bytesOf)),
  };
  await aws.close();
  return Object.entries(counts).map(([name, count]) => ({ name, "per round": Number((count / turns / 3).toFixed(2)) }));
}

async function timeDeltas() {
  const aws = await startAws();
  const talking = converse(aws, turns);
  const stop = new AbortController();
  const { runtime } = invocation(aws);
  while (callsOf(aws, "SendMessage").length === 0) await sleep(10);
  const log = await runtime.open(key);
  talking.finally(() => stop.abort());
  const lags = [];
  for await (const batch of follow(runtime, log, { viewer: caller, signal: stop.signal })) {
    const stamps = batch.flatMap(({ event }) => (event.type === "text" ? event.text.trim().split(" ") : []));
    lags.push(...stamps.map((stamp) => Date.now() - Number(stamp)));
  }
  await aws.close();
  lags.sort((a, b) => a - b);
  return { deltas: lags.length, median: lags[lags.length >> 1], longest: lags.at(-1) };
}

const [operations, lag] = await Promise.all([countOperations(), timeDeltas()]);
console.table(operations);
console.log("Milliseconds from a model's delta to a client in another runtime:", lag);
