import { call } from "toolround/testing";
import { expect, it } from "vitest";
import * as z from "zod";
import { expectWellFormed, lastResults } from "../support/transcript.ts";
import { asAda, refund100 } from "./approvals-fixtures.ts";
import { checkpoint, plainTool } from "./fixtures.ts";

const approve = { decision: "approve" };

export function testWaiting(start) {
  it("does no work at all while it waits", async () => {
    const shop = await start();
    expect((await shop.ask()).status).toBe("waiting");
    const { writes } = shop.app;
    await shop.app.advance("6d");
    expect([shop.app.writes, shop.app.model.requests.length, shop.notifications.length]).toEqual([writes, 1, 1]);
  });

  it("answers a new message, keeps the link working, and then appends the real outcome", async () => {
    const shop = await start();
    await shop.ask();
    expect(await shop.chat("Any news?")).toMatchObject({ status: "waiting", text: "Re: Any news?" });
    const during = shop.app.model.requests.at(-1);
    expect(lastResults(during)[0]).toContain("pending");

    expect((await shop.submit(approve)).status).toBe(200);
    expect(await shop.view()).toMatchObject({ status: "idle", text: expect.stringContaining("Refunded 7.") });
    const after = shop.app.model.requests.at(-1);
    expect(after.entries.slice(0, during.entries.length)).toEqual(during.entries);
    expectWellFormed(after);
    expect(shop.amounts()).toEqual([100]);
  });

  it.each([
    ["a denial", (shop) => shop.submit({ decision: "deny" }), /has now ended[\s\S]*did not run\. The call was denied/],
    ["an edit", (shop) => shop.submit({ ...approve, "field.amount": "60" }), /has now ended[\s\S]*"amount":60/],
    ["an expiry", (shop) => shop.app.advance("7d"), /has now ended[\s\S]*expired/],
  ])("tells the model of %s after the chat has moved on", async (_, happen, outcome) => {
    const shop = await start();
    await shop.ask();
    await shop.chat("Any news?");
    await happen(shop);
    await shop.app.settle();
    expect(shop.heard()).toMatch(outcome);
  });

  it("answers two gated calls each on its own, and runs their ungated sibling at once and only once", async () => {
    let lookups = 0;
    const shop = await start({ tools: { look_up: plainTool(() => `Lookup ${++lookups}`) } });
    const { approvals } = await shop.ask([refund100, call("look_up"), call("refund", { order: "8", amount: 80 })]);
    const [first, second] = ["7", "8"].map((order) => approvals.find((each) => each.arguments.order === order));
    expect(lookups).toBe(1);
    expect((await shop.app.decide(second, "approve")).status).toBe("waiting");
    await shop.app.decide(first, { decision: "deny", reason: "Too old." });
    expect(lastResults(shop.app.model.requests[1])).toEqual([
      expect.stringContaining("Too old."),
      "Lookup 1",
      "Refunded 8.",
    ]);
    expect([lookups, shop.amounts()]).toEqual([1, [80]]);
  });

  it("goes on with `expired` when the deadline passes with no traffic, and refuses a late click", async () => {
    const shop = await start({ rule: { expiresIn: "3d" } });
    const [approval] = (await shop.ask()).approvals;
    expect(Date.parse(approval.expiresAt) - Date.parse(approval.requestedAt)).toBe(3 * 86_400_000);
    await shop.app.advance("3d");
    expect(shop.heard()).toContain("refund did not run. The approval expired");
    expect((await shop.submit(approve)).status).toBe(410);
    expect((await shop.decide(approval, approve)).status).toBe(410);
    expect(await shop.view()).toMatchObject({ status: "idle", approvals: [{ status: "expired" }] });
    expect(shop.runs).toEqual([]);
  });

  it("refuses a click after the deadline even before a round has noticed it", async () => {
    const shop = await start();
    const [approval] = (await shop.ask()).approvals;
    shop.app.clock.set(Date.parse(approval.expiresAt));
    expect((await shop.submit(approve)).status).toBe(410);
    await shop.app.settle();
    expect(shop.runs).toEqual([]);
  });

  it("opens no second approval for the same call, in one reply or a later one", async () => {
    const parameters = z.object({
      order: z.string(),
      amount: z.number(),
      note: z.string().default(() => crypto.randomUUID()),
    });
    const shop = await start({ tool: { parameters } });
    await shop.ask([refund100, refund100]);
    const view = await shop.ask([call("refund", { amount: 100, order: "7" })]);
    expect(view.text).toContain("has been put to a person already");
    expect([view.approvals.length, shop.notifications.length]).toEqual([1, 1]);
    await shop.app.decide(view.approvals[0], "approve");
    expect(shop.runs).toMatchObject([view.approvals[0].arguments]);
  });

  it("opens no second approval when the first is decided just as the model asks again", async () => {
    const thinking = checkpoint();
    const shop = await start({ model: [refund100, () => thinking.pass().then(() => refund100), "Done.", "Done."] });
    await shop.chat("Refund it");
    const second = shop.chat("Refund it, I said");
    await thinking.reached;
    await shop.submit(approve);
    thinking.open();
    expect((await second).approvals.length).toBe(1);
    expect(shop.amounts()).toEqual([100]);
  });

  it.each([false, true])("withdraws an open approval on cancel (chat moved on: %s)", async (hasMovedOn) => {
    const shop = await start();
    await shop.ask();
    if (hasMovedOn) await shop.chat("Any news?");
    await shop.fetch("/v1/conversations/test/cancel", { method: "POST", headers: asAda });
    expect((await shop.submit(approve)).status).toBe(409);
    expect((await shop.chat("Hello")).approvals).toMatchObject([{ status: "cancelled", decision: { by: "user:ada" } }]);
    expect(shop.heard()).toContain("refund did not run");
    expect([(await shop.json("/v1/approvals")).items, shop.runs]).toEqual([[], []]);
  });

  it("withdraws it on delete, and a reused conversation id does not revive the link", async () => {
    const shop = await start();
    await shop.ask();
    const old = shop.link();
    await shop.app.delete({ user: "ada" });
    expect((await shop.json("/v1/approvals")).items).toEqual([]);
    await shop.ask();
    expect((await shop.submit(approve, old)).status).toBe(404);
    expect((await shop.view()).approvals).toMatchObject([{ status: "pending" }]);
  });
}
