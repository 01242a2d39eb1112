import { call } from "toolround/testing";
import { expect, it } from "vitest";
import { refund100 } from "./approvals-fixtures.ts";

const webhook = { kind: "webhook", id: "shop", owner: "webhook:shop" };
const fail = () => {
  throw new Error("The ledger is down.");
};

export function testPolicy(start) {
  it.each([
    [undefined, undefined, "waits"],
    ["approve", undefined, "runs"],
    ["deny", undefined, "is refused"],
    ["approve", "ask", "waits"],
    ["approve", "deny", "is refused"],
    ["ask", "deny", "is refused"],
    ["ask", "approve", "waits"],
    ["deny", "approve", "is refused"],
    ["deny", "ask", "is refused"],
  ])("with %s in the config and %s in the request, a gated call %s", async (deployed, requested, outcome) => {
    const shop = await start({ config: { tools: { approval: deployed } } });
    const view = await shop.ask([refund100], { tools: { approval: requested } });
    expect(shop.amounts()).toEqual(outcome === "runs" ? [100] : []);
    expect(view.approvals.length).toBe(outcome === "waits" ? 1 : 0);
    expect(/refund did not run.*tools\.approval/.test(view.text)).toBe(outcome === "is refused");
  });

  it("takes the mode from the environment over the config", async () => {
    const shop = await start({
      config: { tools: { approval: "approve" } },
      env: { TOOLROUND_TOOLS__APPROVAL: "deny" },
    });
    expect((await shop.ask()).text).toContain("did not run");
    expect(shop.runs).toEqual([]);
  });

  it.each(["ask", "deny"])("lets through what `when` does not gate, in the mode %s", async (approval) => {
    const shop = await start({ rule: { when: ({ amount }) => amount > 50 }, config: { tools: { approval } } });
    await shop.ask([call("refund", { order: "1", amount: 50 }), call("refund", { order: "2", amount: 51 })]);
    expect(shop.amounts()).toEqual([50]);
  });

  it.each([undefined, null, 0, ""])("asks when `when` gives %j and not false", async (answer) => {
    const shop = await start({ rule: { when: async () => answer } });
    expect((await shop.ask()).status).toBe("waiting");
  });

  it.each([
    ["when", "ask"],
    ["when", "approve"],
    ["check", "ask"],
    ["check", "approve"],
  ])("lets nothing through when `%s` throws, in the mode %s", async (hook, approval) => {
    const shop = await start({ rule: { [hook]: fail }, config: { tools: { approval } } });
    for (const pending of (await shop.ask()).approvals) await shop.app.decide(pending, "approve");
    expect((await shop.view()).text).toMatch(/refund did not run.*The ledger is down/);
    expect(shop.runs).toEqual([]);
  });

  it.each([
    ["a webhook's run", { caller: webhook, agent: "intake" }],
    ["an unattended message", { unattended: true }],
  ])("refuses at once in %s with nobody to ask, and names the setting", async (_, message) => {
    const agents = { intake: { tools: { allowed: ["refund"] } } };
    const shop = await start({ tool: { approval: true }, config: { agents } });
    const view = await shop.ask([refund100], message);
    expect(view).toMatchObject({ status: "idle", approvals: [] });
    expect(view.text).toMatch(/^refund did not run.*nobody to ask.*`approvers`.*`tools\.approval`/);
    expect(shop.runs).toEqual([]);
  });

  it("asks the agent's approvers when the tool names none", async () => {
    const agents = { intake: { tools: { allowed: ["refund"] }, approvers: ["finance"] } };
    const shop = await start({ tool: { approval: true }, config: { agents } });
    await shop.ask([refund100], { caller: webhook, agent: "intake" });
    expect(await shop.page()).toContain("The shop webhook");
    await shop.submit({ decision: "approve" });
    await shop.app.settle();
    expect(shop.amounts()).toEqual([100]);
  });

  it("asks nobody about a call whose arguments are not valid", async () => {
    const shop = await start();
    const view = await shop.ask([call("refund", { order: "7", amount: -1 })]);
    expect(view).toMatchObject({ approvals: [], text: expect.stringContaining("amount") });
  });
}
