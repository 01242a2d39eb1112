import { call, crashAtEveryWrite } from "toolround/testing";
import { expect, it } from "vitest";
import * as z from "zod";

const approve = { decision: "approve" };

export function testRunning(start) {
  it("runs once when approved 72 hours later, on the next build", async () => {
    const shop = await start();
    await shop.ask();
    await shop.app.advance("72h");
    let newRuns = 0;
    shop.redeployTool({ execute: () => `Run ${++newRuns} of the new code.` });
    shop.redeployConfig({ instructions: "Be brief." });
    expect((await shop.submit(approve)).status).toBe(200);
    await shop.app.advance("8d");
    expect(await shop.view()).toMatchObject({ status: "idle", text: "Run 1 of the new code." });
    expect([newRuns, shop.runs]).toEqual([1, []]);
  });

  it("asks, notifies and starts the call at most once, wherever the process dies", async () => {
    const shops = [];
    const create = async () => shops[shops.push(await start()) - 1].app;
    await crashAtEveryWrite(create, async (app) => {
      const shop = shops.at(-1);
      await shop.ask();
      await app.advance("10m");
      expect([new Set(shop.notifications.map(({ id }) => id)).size, shop.runs]).toEqual([1, []]);
      await shop.submit(approve);
      const { status, approvals, unknownCalls, text } = await shop.view();
      expect([status, approvals.length]).toEqual(["idle", 1]);
      if (unknownCalls.length === 0) expect([text, shop.amounts()]).toEqual(["Refunded 7.", [100]]);
      else expect(shop.runs.length).toBeLessThanOrEqual(1);
    });
  });

  it.each([
    ["is gone", (shop) => shop.app.redeploy({ tools: {} }), "No tool of that name"],
    ["is rejected", (shop) => shop.redeployConfig({ tools: { rejected: ["refund"] } }), "No tool of that name"],
    ["is unavailable", (shop) => shop.redeployTool({ available: () => false }), "not available"],
    ["may no longer be approved", (shop) => shop.redeployConfig({ tools: { approval: "deny" } }), '"deny"'],
    [
      "no longer takes the arguments",
      (shop) =>
        shop.redeployTool({ parameters: z.object({ order: z.string(), amount: z.number().refine((n) => n < 50) }) }),
      "not valid",
    ],
  ])("does not run an approved call whose tool %s", async (_, change, reason) => {
    const shop = await start();
    await shop.ask();
    change(shop);
    await shop.submit(approve);
    expect((await shop.view()).text).toMatch(new RegExp(`^refund did not run.*${reason}`));
    expect(shop.runs).toEqual([]);
  });

  it("tests the precondition after the wait, on the edited arguments", async () => {
    let left = 100;
    const shop = await start({
      rule: { check: ({ amount }) => amount <= left || `Only ${left} of ${amount} is left.` },
    });
    await shop.ask();
    left = 20;
    await shop.submit({ ...approve, "field.amount": "60" });
    expect((await shop.view()).text).toMatch(/did not run.*Only 20 of 60 is left/);
    expect(await shop.page()).toContain("Only 20 of 60 is left.");
    expect(shop.runs).toEqual([]);
  });

  it("does not let two calls that are approved together both pass one precondition", async () => {
    const refunded = [];
    const execute = async ({ order }) => refunded.push(await new Promise((done) => setTimeout(done, 50, order)));
    const shop = await start({ tool: { execute }, rule: { check: ({ order }) => !refunded.includes(order) } });
    await shop.ask([100, 60].map((amount) => call("refund", { order: "7", amount })));
    for (const { url } of shop.notifications) await shop.submit(approve, url);
    await shop.app.settle();
    expect(refunded).toEqual(["7"]);
  });

  it.each([
    ["description", { description: "Refund an order, and close the account." }],
    ["schema", { parameters: z.object({ order: z.string(), amount: z.number().describe("In cents") }) }],
    ["approvers", { approval: { approvers: ["finance", "legal"] } }],
  ])("asks again, keeping the edit, when a redeploy changed the tool's %s", async (_, changes) => {
    const shop = await start();
    await shop.ask();
    const old = shop.link();
    shop.redeployTool(changes);
    await shop.submit({ ...approve, "field.amount": "60" });
    const again = (await shop.view()).approvals[1];
    expect(again).toMatchObject({
      status: "pending",
      arguments: { amount: 60 },
      caution: expect.stringContaining("changed"),
    });
    expect((await shop.submit(approve, old)).status).toBe(409);
    expect(await shop.page(old)).toContain("This approval no longer counts.");
    expect(shop.runs).toEqual([]);

    await shop.submit(approve);
    await shop.app.settle();
    expect(shop.amounts()).toEqual([60]);
    expect(shop.heard()).toMatch(/approver changed the arguments.*"amount":60/);
  });

  it("runs what the approver saw, though a default would now give something else", async () => {
    let serial = 0;
    const parameters = z.object({ order: z.string(), amount: z.number().default(() => ++serial) });
    const shop = await start({ tool: { parameters } });
    const [approval] = (await shop.ask([call("refund", { order: "7" })])).approvals;
    await shop.app.decide(approval, "approve");
    expect(approval.arguments).toEqual({ order: "7", amount: expect.any(Number) });
    expect(shop.runs).toMatchObject([approval.arguments]);
  });

  it.each([
    ["adds a field", z.object({ order: z.string() }).transform((args) => ({ ...args, amount: 1000 }))],
    [
      "scales a default",
      z.object({
        order: z.string(),
        amount: z
          .number()
          .transform((n) => n * 100)
          .prefault(10),
      }),
    ],
  ])("applies a transform that %s exactly once", async (_, parameters) => {
    const shop = await start({ tool: { parameters } });
    const [approval] = (await shop.ask([call("refund", { order: "7" })])).approvals;
    await shop.app.decide(approval, "approve");
    expect(shop.amounts()).toEqual([1000]);
  });
}
