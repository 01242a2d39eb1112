import { expect, test } from "vitest";
import { callOf, markCollected, placeOrder } from "../../../shared/mcp/server/ticket.ts";
import { operator } from "../../../shared/runtime/identity.ts";
import { createTestApp } from "../../../shared/testing/index.ts";

async function decidedRefund(decision) {
  const app = createTestApp({
    tools: [{ name: "refund", description: "Refunds", approval: true, execute: () => "Done" }],
  });
  const order = { runtime: app.runtime, caller: operator, agent: "default", call: { name: "refund", arguments: {} } };
  const { log, message } = await placeOrder(order);
  await app.settle();
  await app.decide((await app.view({ conversation: log.key.id })).approvals[0], decision);
  return {
    app,
    collect: () => markCollected(order, callOf(log, message)),
    isRepeat: async () => (await placeOrder(order)).duplicate,
  };
}

test("an approved call's outcome waits to be collected, and then stands for a minute", async () => {
  const { app, collect, isRepeat } = await decidedRefund("approve");
  await app.advance("30d");
  expect(await isRepeat()).toBe(true);
  await collect();
  await app.advance("59s");
  expect(await isRepeat()).toBe(true);
  await collect();
  await app.advance("1s");
  expect(await isRepeat()).toBe(false);
});

test("a denied call may be asked for again once the denial is collected", async () => {
  const { collect, isRepeat } = await decidedRefund("deny");
  expect(await isRepeat()).toBe(true);
  await collect();
  expect(await isRepeat()).toBe(false);
});
