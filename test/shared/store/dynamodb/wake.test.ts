import * as fc from "fast-check";
import { afterAll, beforeEach, expect, test } from "vitest";
import { startAws } from "../../../support/aws-services.ts";

const aws = await startAws();
afterAll(aws.close);

const key = { owner: "user:ann", id: "order" };
const minute = 60_000;
const day = 24 * 60 * minute;
let now: number;
let position: number;
let warnings: unknown[];
let store: ReturnType<typeof aws.open>;

const open = () => aws.open({ now: () => now, warn: (error) => warnings.push(error) });

async function begin() {
  await aws.reset();
  [now, position, warnings] = [1_800_000_000_000, 0, []];
  store = open();
}
beforeEach(begin);

async function commit(wakeIn: number | undefined, { store: { log } } = store) {
  expect(
    await log.append(key, { position: position++, data: "{}" }, wakeIn === undefined ? undefined : now + wakeIn),
  ).toBe(true);
}

/** The delays of the messages that were sent since the last look. */
const sent = () =>
  aws.calls.splice(0).flatMap(({ operation, input }) => (operation === "SendMessage" ? input.DelaySeconds : []));

const indexed = async () => (await aws.items("wake")).length;

test("a commit is one put, followed by a message when its wake time is near", async () => {
  await commit(0);
  expect(aws.calls.map(({ operation }) => operation)).toEqual(["PutItem", "SendMessage"]);
  expect(JSON.parse(aws.calls[1].input.MessageBody)).toEqual(key);
  sent();
  await commit(2500);
  await commit(day);
  await commit(undefined);
  expect(sent()).toEqual([3]);
});

test("a wake time that a commit only repeats sends nothing, whichever process wrote it", async () => {
  await commit(15_000);
  await commit(15_000, open());
  expect(sent()).toEqual([15]);
});

test("a round sends one message, at its end, however often it renews its lease", async () => {
  await commit(0);
  sent();
  await store.duringRound(key, async () => {
    for (let i = 0; i < 5; i++, now += 5000) await commit(15_000);
    await commit(0);
    expect(sent()).toEqual([]);
  });
  expect(sent()).toEqual([0]);
  expect(await indexed()).toBe(1);
});

test("a round that throws is woken again when its lease ends", async () => {
  const failing = store.duringRound(key, () => commit(15_000).then(() => Promise.reject(new Error("broken"))));
  await expect(failing).rejects.toThrow("broken");
  expect(sent()).toEqual([15]);
});

test("a failed send leaves the commit acknowledged, and the sweep repeats it until the wake time is replaced", async () => {
  aws.fault = ({ service }) => (service === "sqs" ? "refuse" : undefined);
  await commit(0);
  expect(warnings).toHaveLength(1);
  expect((await store.sweep()).errors).toHaveLength(1);
  aws.fault = () => undefined;
  expect([await store.sweep(), await store.sweep()]).toEqual(Array(2).fill({ woken: 1, errors: [] }));
  await commit(undefined);
  expect(await store.sweep()).toEqual({ woken: 0, errors: [] });
  expect(await indexed()).toBe(0);
});

test("a deadline days away is served on time by the sweep before it", async () => {
  await commit(0);
  await commit(3 * day);
  await store.sweep();
  now += 3 * day - 2 * minute;
  sent();
  await store.sweep();
  expect(sent()).toEqual([]);
  now += 80_000;
  await store.sweep();
  expect(sent()).toEqual([40]);
});

test("far wake times that were replaced do not pile up in the index", async () => {
  for (let turn = 0; turn < 10; turn++, now += 10 * minute) {
    for (const wakeIn of [0, 15_000, 90 * day]) await commit(wakeIn);
    await store.sweep();
    expect(await indexed()).toBe(1);
  }
});

test("a commit that lands while the sweep clears its conversation is still woken", async () => {
  await commit(0);
  await commit(undefined);
  aws.fault = async ({ operation }) => {
    if (operation !== "UpdateItem") return;
    aws.fault = () => undefined;
    await commit(0, open());
  };
  await store.sweep();
  expect(position).toBe(3);
  expect((await store.sweep()).woken).toBe(1);
});

test("a put that is repeated after a lost reply keeps the entry that the sweep gave it meanwhile", async () => {
  await commit(0);
  aws.fault = () => "lose reply";
  aws.afterCall = () => {
    Object.assign(aws, { fault: () => undefined, afterCall: () => undefined });
    return open().sweep();
  };
  await commit(day);
  now += day;
  expect((await store.sweep()).woken).toBe(1);
});

test("after any commits, erases and sweeps, the sweep wakes exactly what is due", async () => {
  const wakeIn = fc.constantFrom(undefined, 0, 15_000, minute, minute + 1, 5 * minute, day);
  const step = fc.record({
    wakeIn,
    pass: fc.constantFrom(0, 20_000, 5 * minute),
    next: fc.constantFrom("sweep", "erase", "go on"),
  });
  const property = fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 8 }), async (steps) => {
    await begin();
    let wakeAt = Number.POSITIVE_INFINITY;
    const sweep = async () => expect((await store.sweep()).woken).toBe(wakeAt <= now + minute ? 1 : 0);
    for (const { wakeIn, pass, next } of steps) {
      await commit(wakeIn);
      wakeAt = now + (wakeIn ?? Number.POSITIVE_INFINITY);
      now += pass;
      if (next === "sweep") await sweep();
      if (next === "erase") await store.store.log.erase(key, position - 1);
    }
    await sweep();
    expect(await indexed()).toBe(Number.isFinite(wakeAt) ? 1 : 0);
    now += 2 * day;
    await sweep();
  });
  await fc.assert(property, { seed: 7, numRuns: 30 });
});

test("conversations are spread over all the shards of the index, and one sweep finds them all", async () => {
  for (let i = 0; i < 100; i++)
    await store.store.log.append({ owner: "operator", id: `c${i}` }, { position: 0, data: "" }, now);
  expect(new Set((await aws.items("wake")).map(({ shard }) => shard.N)).size).toBe(8);
  expect((await store.sweep()).woken).toBe(100);
});
