import { OutcomeUnknownError } from "toolround";
import { call, createTestApp } from "toolround/testing";
import { expect, it } from "vitest";
import { plainTool, refundTool } from "../../scenarios/fixtures.ts";
import { createApi } from "../../support/api.ts";
import { lastResults } from "../../support/transcript.ts";

const schema = { type: "object", properties: { day: { type: "string" } }, required: ["day"] };
const book = (fields = {}) =>
  plainTool((_, { ask }) => ask({ message: "Which day?", schema, ...fields }), { timeout: "1s" });
const model = () => [call("book"), (request) => lastResults(request)[0]];

it("keeps a call running while a person answers, past the tool's own timeout", async () => {
  const api = createApi({ tools: { book: book() }, model: model() });
  const { status, approvals } = await api.say("c", "Book");
  expect(status).toBe("waiting");
  expect((await api.json("/v1/approvals")).items).toMatchObject([{ question: { message: "Which day?" } }]);
  api.app.clock.set(api.app.clock.now() + 5000);
  await api.fetch(`/v1/approvals/${approvals[0].id}`, { json: { decision: "approve", content: { day: "Monday" } } });
  expect((await api.json("/v1/conversations/c?wait=60")).text).toBe('{"action":"accept","content":{"day":"Monday"}}');
});

it("goes on without an answer when the question expires, or when nobody can be asked", async () => {
  const expired = await createTestApp({ tools: { book: book({ expiresIn: 20 }) }, model: model() }).send("Book");
  expect(expired).toMatchObject({ text: '{"action":"cancel"}', approvals: [{ status: "expired" }] });
  const declined = await createTestApp({ tools: { book: book() }, model: model() }).send("Book", { unattended: true });
  expect(declined.text).toBe('{"action":"decline"}');
});

it("withdraws the question when the turn is cancelled", async () => {
  const api = createApi({ tools: { book: book() }, model: model() });
  await api.say("c", "Book");
  expect(await api.json("/v1/conversations/c/cancel?wait=60", { method: "POST" })).toMatchObject({
    status: "idle",
    approvals: [{ status: "cancelled" }],
  });
});

it("lets a tool say that its outcome is unknown", async () => {
  const lost = plainTool(() => Promise.reject(new OutcomeUnknownError("The connection dropped")));
  const view = await createTestApp({ tools: { book: lost }, model: model() }).send("Book");
  expect(view).toMatchObject({
    text: expect.stringMatching(/^Outcome unknown.*connection dropped/),
    unknownCalls: [{ tool: "book" }],
  });
});

it("runs a message's own call through the gate, with no model", async () => {
  const { tool, runs } = refundTool({ approval: true });
  const app = createTestApp({ tools: { refund: tool } });
  const { approvals } = await app.send("", { call: { name: "refund", arguments: { order: "1" } } });
  expect(runs).toEqual([]);
  const view = await app.decide(approvals[0], "approve");
  expect(view.status).toBe("idle");
  expect(view.messages.at(-1)).toMatchObject({ role: "tool", text: "Refunded 1." });
  expect(app.model.requests).toEqual([]);
});
