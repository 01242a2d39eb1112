import { setTimeout as sleep } from "node:timers/promises";
import { question } from "toolround";
import { call, memoryStore } from "toolround/testing";
import { expect, it } from "vitest";
import { runRound } from "../../../shared/round/round.ts";
import { asAda, openShop, refund100 } from "../../scenarios/approvals-fixtures.ts";
import { eventsOf } from "../../support/api.ts";

/** A shop whose refund has just been approved, with no round run since. */
async function approvedShop(options) {
  const shop = openShop(options);
  const { approvals } = await shop.ask();
  await shop.decide(approvals[0], { decision: "approve" });
  const { app } = shop;
  const round = (timeLeft = 900_000) =>
    runRound(app.runtime, app.keyOf({ user: "ada" }), { deadline: app.clock.now() + timeLeft });
  return { ...shop, round };
}

it("runs an approved call, asks the model and runs its calls in one round, which sets the tool up once", async () => {
  let setups = 0;
  const { app, round, amounts } = await approvedShop({
    rule: { when: ({ amount }) => amount > 50 },
    tool: { setup: () => setups++ },
    model: [refund100, call("refund", { order: "8", amount: 5 }), "Done."],
  });
  setups = 0;
  await round();
  expect([amounts(), app.model.requests.length, setups]).toEqual([[100, 5], 2, 1]);
  expect(app.logs.at(-1)).toMatchObject({ event: "round", calls: ["refund", "refund"] });
});

it("leaves the model to the next round when this one could not give it the whole of its time", async () => {
  const { app, round, amounts } = await approvedShop();
  await round(120_000);
  expect([amounts(), app.model.requests.length]).toEqual([[100], 1]);
  await round(120_000);
  expect((await app.view({ user: "ada" })).text).toBe("Refunded 7.");
});

it("does not keep an approver's notification waiting for the model", async () => {
  const execute = () => question({ message: "Which card?", approvers: ["finance"] });
  const { app, round, notifications } = await approvedShop({ tool: { execute } });
  await app.post("Any news?", { user: "ada" });
  await round();
  expect(app.model.requests).toHaveLength(1);
  await round();
  expect([notifications.length, app.model.requests.length]).toEqual([2, 2]);
});

it("streams the reply as it is written to a client in another process, which polls", async () => {
  const store = memoryStore();
  const { watch } = store.log;
  store.log.watch = (...args) => sleep(50).then(() => watch(...args));
  const [sawProgress, sawText] = [Promise.withResolvers(), Promise.withResolvers()];
  async function reply(_, io) {
    io.onDelta("text", "Refunded ");
    const wasLive = await Promise.race([sawText.promise, sleep(3000, false)]);
    return wasLive ? "Refunded live." : "Refunded late.";
  }
  const execute = (_, { progress }) => progress("Paying") ?? sawProgress.promise.then(() => sleep(25));
  const { app, fetch } = await approvedShop({ store, tool: { execute }, model: [refund100, reply] });
  const running = app.runDue();
  for await (const { type } of eventsOf(await fetch("/v1/conversations/test/events", { headers: asAda }))) {
    if (type === "progress") sawProgress.resolve();
    if (type !== "text") continue;
    sawText.resolve(true);
    break;
  }
  await running;
  expect((await app.view({ user: "ada" })).text).toBe("Refunded live.");
});
