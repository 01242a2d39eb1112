import { call } from "toolround/testing";
import { expect, it } from "vitest";
import { asAda, refund100 } from "./approvals-fixtures.ts";
import { checkpoint } from "./fixtures.ts";

export function testUnknownOutcomes(start) {
  /** A shop whose first refund, which needed no approval, has timed out. */
  async function afterTimeout(options = {}) {
    const [hang, amounts] = [checkpoint(), []];
    const execute = ({ amount }) => (amounts.push(amount) === 1 ? hang.pass() : "Refunded.");
    const shop = await start({ rule: { when: () => false }, tool: { execute, timeout: "5s" }, ...options });
    const asked = shop.ask();
    await hang.reached;
    shop.app.clock.set(shop.app.clock.now() + 5000);
    const [unknown] = (await asked).unknownCalls;
    const settle = (json, headers = {}) => shop.fetch(`/v1/calls/${unknown.id}/outcome`, { json, headers });
    return { shop, amounts, settle };
  }

  it.each(["ask", "approve"])("puts a repeat to the approver with a caution, in the mode %s", async (approval) => {
    const { shop, amounts } = await afterTimeout({ config: { tools: { approval } } });
    expect(shop.heard()).toContain("Outcome unknown");
    expect((await shop.ask([call("refund", { order: "7", amount: 99 })])).status).toBe("waiting");
    expect(shop.notifications[0].approval.caution).toContain("nobody knows yet");
    expect(await shop.page()).toContain("nobody knows yet");
    expect(amounts).toEqual([100]);
    await shop.submit({ decision: "approve" });
    await shop.app.settle();
    expect(amounts).toEqual([100, 99]);
  });

  it.each([
    [true, "it did take effect. See the ledger."],
    [false, "it did not take effect. See the ledger."],
  ])("lists the call until the operator records happened: %s, and tells the model", async (happened, told) => {
    const { shop, amounts, settle } = await afterTimeout();
    expect((await shop.json("/v1/approvals")).unknownCalls).toMatchObject([
      { tool: "refund", arguments: refund100.arguments },
    ]);
    expect((await settle({ happened }, asAda)).status).toBe(403);
    expect((await settle({ happened, note: "See the ledger." })).status).toBe(204);
    expect((await settle({ happened: !happened })).status).toBe(409);
    expect((await shop.json("/v1/approvals")).unknownCalls).toEqual([]);

    await shop.chat("Well?");
    expect(shop.heard()).toContain(told);
    await shop.ask([call("refund", { order: "8", amount: 5 })]);
    expect(amounts).toEqual([100, 5]);
  });
}
