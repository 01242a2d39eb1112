// Three processes share one table while they are killed, messages are dropped and doubled, and DynamoDB throttles.
// Run it alone for the full size: node test/system/lambda-chaos.ts [CONVERSATIONS] [SEED]

import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import pMap from "p-map";
import { startAws } from "../support/aws-services.ts";
import { buildShop } from "../support/lambda-shop.ts";

/** Seeded numbers from 0 to 1. The scheduling of processes is not seeded, so no two runs are quite the same. */
function randomNumbers(seed) {
  let drawn = 0;
  return () => hash("sha256", `${seed} ${drawn++}`, "buffer").readUInt32BE() / 2 ** 32;
}

const faultRates = {
  SendMessage: { swallow: 0.1, double: 0.2 },
  PutItem: { throttle: 0.03, "lose reply": 0.02 },
  UpdateItem: { throttle: 0.03, "lose reply": 0.02 },
  Query: { throttle: 0.03 },
};

export async function runChaos({ conversations, kills, seed }) {
  const random = randomNumbers(seed);
  const [aws, shop] = await Promise.all([startAws({ record: false }), buildShop()]);
  const faults = { kill: 0, swallow: 0, double: 0, throttle: 0, "lose reply": 0 };
  aws.fault = ({ operation }) => {
    const fault = Object.entries(faultRates[operation] ?? {}).find(([, rate]) => random() < rate)?.[0];
    if (fault) faults[fault]++;
    return fault;
  };
  const start = () => shop.start(aws, { sweepEvery: 3000, concurrency: 16 });
  const workers = await Promise.all([start(), start(), start()]);
  const anyWorker = () => Math.floor(random() * workers.length);
  const giveUp = AbortSignal.timeout(180_000 + conversations * 2000);

  /** Repeats a request, as a client would, until some process answers it. */
  async function call(...request) {
    for (;;) {
      try {
        return await workers[anyWorker()].call(...request);
      } catch (error) {
        if (giveUp.aborted || /^4(?!09)/.test(error.message)) throw error;
        if (error.message.includes("already_decided")) return undefined;
        await sleep(200);
      }
    }
  }

  async function converse(number) {
    const path = `/v1/conversations/c${number}`;
    const order = { order: `o${number}`, amount: number % 3 === 0 ? 100 : 10, pause: 300 };
    await call(`${path}/messages`, { text: JSON.stringify(order) }, { "idempotency-key": "first" });
    for (;;) {
      giveUp.throwIfAborted();
      const conversation = await call(`${path}?wait=10`);
      const pending = conversation.approvals.find(({ status }) => status === "pending");
      if (pending) await call(`/v1/approvals/${pending.id}`, { decision: "approve" });
      else if (conversation.status !== "running") return conversation;
    }
  }

  /** Kills are spread over the tools' starts, so that they hit work under way however slow the machine is. */
  let finished = false;
  async function killAtRandom() {
    for (; faults.kill < kills; faults.kill++) {
      const due = ((faults.kill + random()) / kills) * conversations * 2;
      while (!finished && shop.starts().length < due) await sleep(50);
      if (finished) return;
      const victim = anyWorker();
      await workers[victim].kill();
      workers[victim] = await start();
    }
  }

  const killing = killAtRandom();
  try {
    const ended = await pMap(Array(conversations).keys(), converse, { concurrency: 40 });
    const refunds = shop.starts().filter((line) => line.startsWith("refund"));
    assert.deepEqual(refunds, [...new Set(refunds)], "a refund started twice");
    assert.deepEqual(shop.model.refusals, []);
    for (const [number, { status, text, error }] of ended.entries()) {
      assert.deepEqual({ number, status, error }, { number, status: "idle", error: undefined });
      if (text === "Done: refund ok") assert.ok(refunds.includes(`refund o${number}`));
      else assert.match(text, /^Done: .*unknown/is);
    }
    const unknown = ended.filter(({ text }) => text !== "Done: refund ok").length;
    const repeatedLookUps = shop.starts().length - refunds.length - conversations;
    return { finished: ended.length, refunds: refunds.length, unknown, repeatedLookUps, faults };
  } finally {
    finished = true;
    await killing;
    await Promise.all(workers.map((worker) => worker.kill()));
    await Promise.all([aws.close(), shop.close()]);
  }
}

if (import.meta.main) {
  const [conversations = 300, seed = 1] = process.argv.slice(2).map(Number);
  console.log(await runChaos({ conversations, kills: Math.ceil(conversations / 10), seed }));
}
