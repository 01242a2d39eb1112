import { call, createTestApp } from "toolround/testing";
import { describe, expect, it } from "vitest";
import { expectWellFormed, lastResults } from "../support/transcript.ts";
import { checkpoint, plainTool, refundTool } from "./fixtures.ts";

/** `openStore` gives an empty store each time. */
export function describeToolCalls(name, openStore) {
  /** The results that the model gets for one reply. */
  async function resultsOf(reply, options, message = {}) {
    const app = createTestApp({ ...options, store: await openStore(), model: [reply, "Done."] });
    const view = await app.send("Go", message);
    expect(view).toMatchObject({ status: "idle", text: "Done." });
    expectWellFormed(app.model.requests[1]);
    return Object.assign(lastResults(app.model.requests[1]), { app, view });
  }

  describe(`tool calls on ${name}`, () => {
    it.each([
      [{ order: "1", colour: "red" }, "colour"],
      [{ amount: 5 }, "order"],
      [{ order: "1", amount: "5" }, "amount"],
      ['{"order": "1"', "not valid JSON"],
      ['["1"]', "must be a JSON object"],
      [`{"order":${"[".repeat(100_000)}${"]".repeat(100_000)}}`, "nest deeper"],
    ])("runs nothing on bad arguments, and names the fault (%#)", async (input, fault) => {
      const { tool, runs } = refundTool();
      const [result] = await resultsOf(call("refund", input), { tools: { refund: tool } });
      expect(result).toMatch(/^refund did not run/);
      expect(result).toContain(fault);
      expect(runs).toEqual([]);
    });

    it("suggests the nearest permitted names for one that the model shortened or invented", async () => {
      const tools = Object.fromEntries(
        ["refund_order", "refund_all", "list_orders", "weather", "tick"].map((key) => [key, plainTool(() => "")]),
      );
      const results = await resultsOf([call("refund"), call("wether")], {
        tools,
        config: { tools: { rejected: ["=refund_all"] } },
      });
      expect(results[0]).toContain("The nearest are: refund_order");
      expect(results[1]).toContain("The nearest are: weather");
      expect(results.join()).not.toContain("refund_all");
    });

    it.each(["", "  ", "null"])("gives the tool an empty object for the argument text %j", async (text) => {
      const [result] = await resultsOf(call("show", text), { tools: { show: plainTool((args) => args) } });
      expect(result).toBe("{}");
    });

    it("runs no call of a reply that was cut at the token limit, even one that validates", async () => {
      const { tool, runs } = refundTool();
      const [result] = await resultsOf(
        { calls: [call("refund", { order: "1" })], stop: "length" },
        { tools: { refund: tool } },
      );
      expect(result).toContain("cut off at the token limit");
      expect(runs).toEqual([]);
    });

    it("keeps results, approvals and keys apart when two rounds use the same call id", async () => {
      const { tool, runs } = refundTool({ approval: true });
      const model = [call("refund", { order: "1" }, "call_0"), call("refund", { order: "2" }, "call_0"), "Done."];
      const app = createTestApp({ store: await openStore(), tools: { refund: tool }, model });
      const { approvals } = await app.decide((await app.send("Go")).approvals[0], "approve");
      expect(approvals.map(({ status }) => status)).toEqual(["approved", "pending"]);
      expect(runs).toHaveLength(1);
      await app.decide(approvals[1], "approve");
      expect(new Set(runs.map(({ idempotencyKey }) => idempotencyKey)).size).toBe(2);
      const sent = app.model.requests[2].entries.flatMap(({ results = [] }) => results);
      expect(sent.map(({ result }) => result.parts[0].text)).toEqual(["Refunded 1.", "Refunded 2."]);
      expect(new Set(sent.map(({ call }) => call.providerId ?? call.id)).size).toBe(2);
    });

    it.each([
      ["the deployment rejects", { config: { tools: { rejected: ["FUND"] } } }, {}, {}],
      ["the agent does not allow", { config: { agents: { default: { tools: { allowed: [] } } } } }, {}, {}],
      ["the request rejects", {}, { tools: { rejected: ["=refund"] } }, {}],
      [
        "only the request allows",
        { config: { tools: { allowed: ["other"] } } },
        { tools: { allowed: ["refund"] } },
        {},
      ],
      ["is unavailable to the caller", {}, { user: "u" }, { available: (_, caller) => caller.kind === "operator" }],
      ["cannot say whether it is available", {}, {}, { available: () => Promise.reject(new Error("down")) }],
    ])("does not run a tool that %s, though it is called by its exact name", async (_, options, message, fields) => {
      const { tool, runs } = refundTool({ always: true, ...fields });
      const results = await resultsOf(call("refund", { order: "1" }), { ...options, tools: { refund: tool } }, message);
      expect(results[0]).toContain("did not run");
      expect(results.app.model.requests[0].tools.map((spec) => spec.name)).not.toContain("refund");
      expect(runs).toEqual([]);
    });

    it("shows the model a thrown message and the operator its stack, and finishes the other calls", async () => {
      const broken = plainTool(function breakDown() {
        throw new Error("No stock.");
      });
      const results = await resultsOf([call("broken"), call("fine")], {
        tools: { broken, fine: plainTool(() => "ok") },
      });
      expect([...results]).toEqual(["No stock.", "ok"]);
      expect(results.app.logs.find(({ event }) => event === "tool_failed").error).toContain("breakDown");
      expect(JSON.stringify(results.view)).not.toContain("breakDown");
    });

    it("runs the calls of one reply at the same time, and gives their results in call order", async () => {
      const second = checkpoint();
      const tools = {
        first: plainTool(() => second.reached.then(() => "1")),
        second: plainTool(() => second.pass() && "2"),
      };
      expect([...(await resultsOf([call("first"), call("second")], { tools }))]).toEqual(["1", "2"]);
    });

    it("aborts a tool at its timeout, and calls the outcome unknown unless it is idempotent", async () => {
      const reasons = [];
      const hang = (_, { signal }) =>
        new Promise(() => signal.addEventListener("abort", () => reasons.push(signal.reason.name)));
      const tools = {
        write: plainTool(hang, { timeout: 20 }),
        read: plainTool(hang, { timeout: "20ms", idempotent: true }),
      };
      const results = await resultsOf([call("write"), call("read")], { tools });
      expect([...results]).toEqual([
        expect.stringMatching(/^Outcome unknown.*timed out/),
        expect.stringContaining("safe to repeat"),
      ]);
      expect(reasons).toEqual(["TimeoutError", "TimeoutError"]);
      expect(results.view.unknownCalls.map(({ tool }) => tool)).toEqual(["write"]);
    });
  });
}
