import { call } from "toolround/testing";
import { describe, expect, it } from "vitest";
import { openShop, refund100 } from "../../../scenarios/approvals-fixtures.ts";

const approve = { decision: "approve" };

async function crewmatesRefund(options = {}) {
  const shop = openShop({ skills: {}, config: { agents: { default: { crew: true } } }, ...options });
  await shop.ask([call("recruit_robot", { name: "bo" })]);
  await shop.ask([call("assign_robot", { name: "bo", task: JSON.stringify([refund100]) })]);
  return shop;
}

describe("the page of a crewmate's call", () => {
  it("names the lead's requester, validates an edit, and runs it once", async () => {
    const shop = await crewmatesRefund();
    expect(await shop.page()).toMatch(/>ada<.*value="100"/s);
    expect((await shop.submit({ ...approve, "field.amount": "-1" })).status).toBe(422);
    expect((await shop.submit({ ...approve, "field.amount": "60" })).status).toBe(200);
    expect(await shop.view()).toMatchObject({ status: "idle", approvals: [{ decision: { by: "approver:finance" } }] });
    expect([(await shop.submit(approve)).status, shop.amounts()]).toEqual([409, [60]]);
  });

  it("passes a denial down with its reason", async () => {
    const shop = await crewmatesRefund();
    await shop.submit({ decision: "deny", reason: "Too late" });
    expect([(await shop.view()).text, shop.runs]).toEqual([expect.stringContaining("Too late"), []]);
  });

  it("asks again under a new link when the tool has changed", async () => {
    const shop = await crewmatesRefund();
    const first = shop.link();
    shop.redeployTool({ description: "Refund an order, and close the account." });
    await shop.submit(approve);
    expect([(await shop.view()).status, shop.runs]).toEqual(["waiting", []]);
    expect(await shop.page(first)).toContain("This approval no longer counts.");
    await shop.submit(approve);
    expect([(await shop.view()).status, shop.amounts()]).toEqual(["idle", [100]]);
  });

  it("is withdrawn by a cancel", async () => {
    const shop = await crewmatesRefund();
    await shop.app.cancel({ user: "ada" });
    expect((await shop.submit(approve)).status).toBe(409);
    expect([(await shop.view()).status, shop.runs]).toEqual(["idle", []]);
  });

  it("starts nothing when a cancel follows the approval before any round has run", async () => {
    const shop = await crewmatesRefund();
    await shop.submit(approve);
    await shop.app.cancel({ user: "ada" });
    expect([(await shop.view()).status, shop.runs]).toEqual(["idle", []]);
  });
});
