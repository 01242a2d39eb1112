import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { apiKey, startDevServer } from "../../support/dev-server.ts";
import { configSource, toolSource } from "../../support/project.ts";

const counting = `async ({ order }, { state }) => "run " + (await state.update(order, (runs = 0) => runs + 1))`;
const counter = (name, more = "") =>
  toolSource(
    `description: "${name} an order", parameters: z.object({ order: z.string(), note: z.string().optional() }), execute: ${counting}, ${more}`,
  );
const asking = (form) =>
  toolSource(`description: "Asks", parameters: z.object({ order: z.string() }),
    execute: (_, { answer }) => answer ? [answer.action, answer.content] : question({ message: "Which day?", schema: ${form} })`);

const files = {
  "toolround.config.ts": configSource(`mcp: true, approvers: { finance: {} }, tools: { rejected: ["secret"] }`),
  "tools/ship.ts": counter("Ship"),
  "tools/secret.ts": counter("Hide"),
  "tools/audit.ts": counter("Audit", `available: (_, caller) => caller.kind === "operator"`),
  "tools/refund.ts": counter("Refund", "approval: true"),
  "tools/write_off.ts": counter("Write off", `approval: { approvers: ["finance"] }`),
  "tools/book.ts": asking("z.object({ day: z.string() })"),
  "tools/plan.ts": asking("z.object({ trip: z.object({ day: z.string() }) })"),
  "tools/stall.ts": toolSource(`description: "Hangs", timeout: 50, execute: () => new Promise(() => {})`),
  "tools/report.ts": toolSource(`description: "Reports", execute: () =>
    ["Here", attachment(new Blob(["a,b"]), { type: "text/csv", name: "a.csv" }), attachment(new Uint8Array([1, 2]), { type: "application/zip" })]`),
};

let server: Awaited<ReturnType<typeof startDevServer>>;
const clients = [];
beforeAll(async () => {
  server = await startDevServer({ files });
});
afterAll(async () => {
  await Promise.all(clients.map((client) => client.close()));
  await server.stop();
});

/** With `onAsk`, the client answers by itself. Without, an `input_required` result is handed to the test. */
async function connect({ mode = "auto", elicitation = undefined, onAsk = undefined, user = undefined } = {}) {
  const client = new Client(
    { name: "test", version: "1" },
    { versionNegotiation: { mode }, capabilities: { elicitation }, inputRequired: { autoFulfill: Boolean(onAsk) } },
  );
  if (onAsk) client.setRequestHandler("elicitation/create", ({ params }) => onAsk(params));
  const headers = { authorization: `Bearer ${apiKey}`, ...(user && { "toolround-user": user }) };
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", server.url), { requestInit: { headers } }));
  clients.push(client);
  const call = (name, input, more = {}) =>
    client.callTool({ name, arguments: input, ...more }, { allowInputRequired: !onAsk });
  return { client, call };
}

const textOf = ({ content }) => content.map(({ text }) => text).join("\n");
const idOf = (result) => result._meta["toolround/approval"].id;
const approvalOf = async (id) => (await server.fetch(`/v1/approvals/${id}`)).json();
const approve = async (id, more = {}) =>
  expect((await server.fetch(`/v1/approvals/${id}`, { json: { decision: "approve", ...more } })).status).toBeLessThan(
    300,
  );
const answering = ({ requestState }, answer) => ({ requestState, inputResponses: { answer } });
const yes = { action: "accept", content: { approve: true } };

describe.each([
  ["auto", "2026-07-28"],
  ["legacy", "2025-11-25"],
])("the official client in %s mode, without forms", (mode, revision) => {
  test("lists the permitted tools, by caller", async () => {
    const { client } = await connect({ mode });
    const { tools } = await client.listTools();
    expect(client.getNegotiatedProtocolVersion()).toBe(revision);
    const names = ["book", "plan", "refund", "report", "ship", "stall", "write_off"];
    expect(tools.map(({ name }) => name)).toEqual(["audit", ...names]);
    expect(tools[0]).toMatchObject({ description: "Audit an order", inputSchema: { required: ["order"] } });
    const user = await connect({ mode, user: "ann" });
    expect((await user.client.listTools()).tools.map(({ name }) => name)).toEqual(names);
    for (const name of ["audit", "secret", "recruit_robot", "nothing"])
      await expect(user.call(name, { order: "1" })).rejects.toThrow("There is no tool");
  });

  test("runs an ungated tool each time, and checks its arguments", async () => {
    const { call } = await connect({ mode });
    const results = await Promise.all([1, 2, 3].map(() => call("ship", { order: `ship ${mode}` })));
    expect(results.map(textOf).sort()).toEqual(["run 1", "run 2", "run 3"]);
    expect(await call("ship", { order: 7 })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining("not valid") }],
    });
  });

  test("gets files as resources", async () => {
    const { content } = await (await connect({ mode })).call("report");
    expect(content).toMatchObject([
      { type: "text", text: "Here" },
      { resource: { mimeType: "text/csv", text: "a,b" } },
      { resource: { mimeType: "application/zip", blob: "AQI=" } },
    ]);
  });

  test("opens one approval and runs once, however often it repeats a gated call", async () => {
    const { call } = await connect({ mode });
    const order = `refund ${mode}`;
    const waiting = await Promise.all([1, 2, 3, 4].map(() => call("refund", { order, note: "n" })));
    waiting.push(await call("refund", { note: "n", order }));
    expect(new Set(waiting.map(idOf)).size).toBe(1);
    expect(waiting[0].isError).toBe(true);
    expect(textOf(waiting[0])).toContain("refund has not run");
    expect(textOf(waiting[0])).not.toContain("/approve/");
    expect(waiting[0]._meta["toolround/approval"].url).toContain(`${server.url}/approve/`);

    await approve(idOf(waiting[0]));
    for (const _ of [1, 2])
      expect(textOf(await call("refund", { order, note: "n" }))).toMatch(/^run 1\n.*Nothing ran again/);
    expect(textOf(await call("ship", { order }))).toBe("run 2");
  });

  test("collects the answer to a question, and is then asked afresh", async () => {
    const { call } = await connect({ mode });
    const waiting = await call("book", { order: mode });
    expect(textOf(waiting)).toContain("Which day?");
    await approve(idOf(waiting), { content: { day: "Monday" } });
    expect(textOf(await call("book", { order: mode }))).toContain('["accept",{"day":"Monday"}]');
    expect(idOf(await call("book", { order: mode }))).not.toBe(idOf(waiting));
  });
});

describe("a client with forms", () => {
  const elicitation = { form: {} };

  test.each([
    [yes, "run 1"],
    [{ action: "accept", content: { approve: false } }, "was denied"],
    [{ action: "accept", content: {} }, "was denied"],
    [{ action: "decline" }, "was denied"],
    [{ action: "cancel" }, "has not run"],
  ])("answers an approval with %j", async (answer, expected) => {
    const { call } = await connect({ elicitation });
    const input = { order: JSON.stringify(answer) };
    const asked = await call("refund", input);
    expect(asked.inputRequests.answer.params.message).toContain(JSON.stringify(input, null, 2));
    expect(textOf(await call("refund", input, answering(asked, answer)))).toContain(expected);
  });

  test("fills in a question's form", async () => {
    const { call } = await connect({ elicitation, onAsk: () => ({ action: "accept", content: { day: "Friday" } }) });
    expect(textOf(await call("book", { order: "form" }))).toBe('["accept",{"day":"Friday"}]');
  });

  test("is told of an answer that does not fit, and may answer again", async () => {
    const { call } = await connect({ elicitation });
    const asked = await call("book", { order: "unfit" });
    const answer = (day) => call("book", { order: "unfit" }, answering(asked, { action: "accept", content: { day } }));
    expect(textOf(await answer(3))).toMatch(/day[\s\S]*has not finished/);
    expect(textOf(await answer("Sunday"))).toContain("Sunday");
  });

  test("is sent to the page for a form that MCP cannot express", async () => {
    const { call } = await connect({ elicitation: { form: {}, url: {} } });
    const { requestState, inputRequests } = await call("plan", { order: "nested" });
    expect(inputRequests.link.params.url).toContain("/approve/");
    const result = call("plan", { order: "nested" }, { requestState, inputResponses: { link: { action: "accept" } } });
    await approve(requestState, { content: { trip: { day: "Monday" } } });
    expect(textOf(await result)).toContain("Monday");
  });

  test("cannot decide for an approver", async () => {
    const { call } = await connect({ elicitation });
    const waiting = await call("write_off", { order: "big" });
    expect(textOf(waiting)).toContain("waits for finance");
    const result = await call("write_off", { order: "big" }, answering({ requestState: idOf(waiting) }, yes));
    expect(textOf(result)).toContain("This is for finance to decide");
    expect((await approvalOf(idOf(waiting))).status).toBe("pending");
  });

  test("cannot use a state for another call or another caller", async () => {
    const [ann, bob, operator] = await Promise.all(
      ["ann", "bob", undefined].map((user) => connect({ elicitation, user })),
    );
    const asked = await ann.call("refund", { order: "ann's" });
    for (const [{ call }, order] of [
      [ann, "other"],
      [bob, "ann's"],
      [operator, "ann's"],
    ])
      await expect(call("refund", { order }, answering(asked, yes))).rejects.toThrow("requestState");
    expect((await bob.call("refund", { order: "ann's" })).requestState).not.toBe(asked.requestState);
    expect((await approvalOf(asked.requestState)).status).toBe("pending");
  });

  test("needs approval to repeat a call whose outcome is unknown", async () => {
    const { call } = await connect({ elicitation });
    expect(textOf(await call("stall"))).toContain("Outcome unknown");
    expect((await call("stall")).inputRequests.answer.params.message).toContain("This may repeat it");
  });

  test("answers after a restart, and a replayed answer runs nothing again", async () => {
    const { call } = await connect({ elicitation });
    const asked = await call("refund", { order: "restart" });
    await server.restart();
    const results = await Promise.all([1, 2, 3].map(() => call("refund", { order: "restart" }, answering(asked, yes))));
    expect(results.map(textOf)).toEqual(["run 1", "run 1", "run 1"]);
    expect((await approvalOf(asked.requestState)).decision).toMatchObject({ via: "mcp", by: "operator" });
  });
});

test.each([
  [{ authorization: "" }, 401],
  [{ origin: "http://other.example" }, 403],
  [{}, 200],
])("a request with the headers %j gets %i", async (headers, status) => {
  const json = { jsonrpc: "2.0", id: 1, method: "tools/list" };
  const response = await server.fetch("/mcp", {
    json,
    headers: { accept: "application/json, text/event-stream", ...headers },
  });
  expect(response.status).toBe(status);
});
