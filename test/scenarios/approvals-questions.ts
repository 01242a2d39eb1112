import { question } from "toolround";
import { call } from "toolround/testing";
import { expect, it } from "vitest";
import * as z from "zod";
import { asAda } from "./approvals-fixtures.ts";
import { plainTool } from "./fixtures.ts";

const schema = { type: "object", properties: { seats: { type: "integer", minimum: 1 } }, required: ["seats"] };

export function testQuestions(start) {
  /** Runs a tool that asks this, and remembers each answer. */
  async function asking(init = {}, { fields = {}, message = {}, ...options } = {}) {
    const answers = [];
    const execute = (_, { answer }) =>
      answer ? `Answer ${answers.push(answer)}` : question({ message: "How many?", schema, state: "hold-41", ...init });
    const shop = await start({ tools: { book: plainTool(execute, fields) }, ...options });
    const view = await shop.ask([call("book")], message);
    return { shop, answers, view, asked: view.approvals[0] };
  }

  it.each([
    ["JSON Schema", schema],
    ["zod", z.object({ seats: z.int().min(1) })],
  ])("validates a form made from %s, and enters the tool again with it and its state", async (_, schema) => {
    const { shop, answers, asked } = await asking({ schema });
    for (const content of [undefined, { seats: 0 }, { seats: "2" }, { seats: 2, extra: 1 }])
      expect((await shop.decide(asked, { decision: "approve", content }, asAda)).status).toBe(422);
    expect(JSON.stringify([await shop.chat("Any news?"), await shop.page(asked.url), shop.heard()])).not.toContain(
      "hold-41",
    );
    shop.app.redeploy({});
    await shop.submit({ decision: "approve", "field.seats": "2" }, asked.url);
    expect((await shop.view()).text).toContain("Answer 1");
    expect(answers).toEqual([{ action: "accept", content: { seats: 2 }, state: "hold-41" }]);
  });

  it.each([
    ["decline", ({ shop, asked }) => shop.submit({ decision: "deny" }, asked.url)],
    ["cancel", ({ shop }) => shop.app.advance("1h")],
  ])("gives the tool the answer %s", async (action, happen) => {
    const run = await asking({ expiresIn: "1h" });
    await happen(run);
    await run.shop.app.settle();
    expect(run.answers).toEqual([{ action, state: "hold-41" }]);
  });

  it("sends a URL to visit to the approvers that it names", async () => {
    const { shop, answers, asked } = await asking({
      schema: undefined,
      url: "https://pay.test/41",
      approvers: ["finance"],
    });
    expect(shop.notifications[0].approval.question).toBe("How many?");
    expect((await shop.decide(asked, { decision: "approve" }, asAda)).status).toBe(403);
    expect(await shop.page()).toContain('href="https://pay.test/41"');
    await shop.submit({ decision: "approve" });
    await shop.app.settle();
    expect(answers).toEqual([{ action: "accept", state: "hold-41" }]);
  });

  it.each([
    [{ url: "javascript:alert(1)" }, "must be http or https"],
    [{ schema: { type: "string" } }, "of the type object"],
  ])("fails a call whose question is malformed (%j)", async (init, fault) => {
    expect((await asking(init)).view).toMatchObject({ approvals: [], text: expect.stringContaining(fault) });
  });

  it("answers, through the same page, a tool that asks while it goes on running", async () => {
    const execute = (_, { ask }) => ask({ message: "How many?", schema, approvers: ["finance"] });
    const shop = await start({ tools: { book: plainTool(execute) } });
    const turn = shop.ask([call("book")]);
    await expect.poll(() => shop.notifications, { timeout: 60_000 }).toHaveLength(1);
    await shop.submit({ decision: "approve", "field.seats": "2" });
    expect(JSON.parse((await turn).text)).toEqual({ action: "accept", content: { seats: 2 } });
  });

  it("still asks in the mode approve", async () => {
    const { view } = await asking({}, { config: { tools: { approval: "approve" } } });
    expect(view).toMatchObject({ status: "waiting", approvals: [{ question: { message: "How many?" } }] });
  });

  it.each([
    ["in the mode deny", { config: { tools: { approval: "deny" } } }],
    ["with nobody to ask", { message: { unattended: true } }],
  ])("declines at once %s", async (_, options) => {
    const { answers, asked } = await asking({}, options);
    expect(answers).toMatchObject([{ action: "decline" }]);
    expect(asked.decision.via).toBe("policy");
  });

  it("asks for permission once, though the approved tool goes on to ask a question", async () => {
    const { shop, answers, asked } = await asking({}, { fields: { approval: { approvers: ["finance"] } } });
    const { approvals } = await shop.app.decide(asked, "approve");
    const view = await shop.app.decide(approvals[1], { decision: "approve", content: { seats: 3 } });
    expect([view.status, view.approvals.length, answers.length]).toEqual(["idle", 2, 1]);
  });
}
