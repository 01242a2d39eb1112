import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { startDevServer } from "../support/dev-server.ts";
import { configSource, toolSource } from "../support/project.ts";
import { anthropic } from "../support/stand-ins/anthropic.ts";
import { startStandIn } from "../support/stand-ins/stand-in.ts";

// Tool files go through the real build and run on workerd, for a model that follows a script.

const png = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const doubles = "execute: ({ n }) => n * 2";

const tools = {
  inferred: "execute: ({ n }: { n: number }) => n * 2",
  flat: `parameters: { n: parameter("N", { type: "number" }) }, ${doubles}`,
  with_zod: `parameters: z.object({ n: z.number() }), ${doubles}`,
  json_schema: `parameters: { type: "object", properties: { n: { type: "number" } }, required: ["n"] }, ${doubles}`,
  evaluated:
    "execute: () => ({ tools: globalThis.evaluated.sort(), zod: Boolean(globalThis.__zod_globalConfig?.localeError) })",
  picture: `execute: () => ["A dot:", attachment(Buffer.from("${png}", "base64"))]`,
  cite: 'execute: () => searchResults([{ source: "https://example.com", title: "Returns", text: "30 days" }])',
  throws: 'execute() { throw new Error("Out of stock") }',
  cycle: "execute() { const a = {}; a.a = a; return a }",
  with_setup: "parameters: {}, setup: async (env) => ({ shop: env.SHOP }), execute: (_, { deps }) => deps.shop",
  missing_key: 'available: (env) => env.UNSET, needs: "UNSET", execute: () => "ran"',
  slow: `parameters: {}, timeout: 50, idempotent: true,
    execute: (_, { signal }) => new Promise((_, reject) => signal.addEventListener("abort", reject))`,
  reports:
    'parameters: {}, async execute(_, { progress }) { progress({ percent: 41 }); await scheduler.wait(200); return "ok" }',
  overlap: `async execute() {
    const running = (globalThis.running = (globalThis.running ?? 0) + 1);
    await scheduler.wait(20);
    globalThis.running--;
    return running;
  }`,
  own_options: "providerOptions: null, execute() {}",
  rejected: 'execute: () => "ran"',
};

const config = configSource(`
  tools: { autoFilter: false, rejected: ["=rejected"], providerOptions: { anthropic: { eager_input_streaming: true } } },
  limits: { concurrentCalls: 2 },
  agents: {
    narrow: { tools: { allowed: ["flat", "zod"] } },
    forced: { model: "anthropic/claude-sonnet-4-5", toolChoice: { tool: "flat" }, parallelCalls: false },
    hooked: { hooks: {
      beforeModel: ({ round }) => ({ options: { maxTokens: 1000 + round } }),
      afterModel: ({ parts }) => { if (parts[0].text === "Rude") throw new Error("Not polite") },
      beforeTool: (step) => (step.arguments.n > 10 ? { deny: "Too many" } : undefined),
      afterTool: ({ result }) => ({ result: "Seen: " + result.parts[0].text }),
    } },
  }`);

const model = await startStandIn(anthropic);
let server: Awaited<ReturnType<typeof startDevServer>>;
let conversations = 0;

beforeAll(async () => {
  const files = Object.entries(tools).map(([name, fields]) => {
    const source = toolSource(`description: "The ${name} example.", ${fields}`);
    const imports = fields.includes("z.") ? source : source.replace(/.*"zod";/, "");
    return [`tools/${name}.ts`, `(globalThis.evaluated ??= []).push("${name}");\n${imports}`];
  });
  server = await startDevServer({
    files: { ...Object.fromEntries(files), "toolround.config.ts": config },
    env: { ...model.env, SHOP: "Corner shop" },
  });
});
afterAll(() => Promise.all([server.stop(), model.close()]));
beforeEach(() => model.reset());

/** Has the model make the calls in one reply, and returns the texts of the results that it gets. */
async function results(calls, message = {}) {
  model.script({ calls: calls.map(([name, args]) => ({ name, arguments: args })) }, { text: "Done" });
  expect(await server.say(`c${++conversations}`, { text: "Go", ...message })).toMatchObject({
    status: "idle",
    text: "Done",
  });
  return sent("result").map(({ text }) => text);
}
const sent = (type) => model.requests.at(-1).items.filter((item) => item.type === type);
const offered = () => model.requests[0].tools.map(({ name }) => name);

test("a round evaluates only the tools that it runs or must ask, and zod only for a tool that uses it", async () => {
  await server.restart();
  expect(JSON.parse((await results([["evaluated"]]))[0])).toEqual({ tools: ["evaluated", "missing_key"], zod: false });
  await results([["with_zod", { n: 1 }]]);
  expect(JSON.parse((await results([["evaluated"]]))[0]).zod).toBe(true);
});

test.each(["inferred", "flat", "with_zod", "json_schema"])("%s is offered, validated and run", async (name) => {
  const inputs = [{ n: 21 }, { n: "21" }, {}, { n: 21, extra: 1 }];
  const [good, mistyped, missing, unknown] = await results(inputs.map((input) => [name, input]));
  expect(good).toBe("42");
  expect(mistyped).toMatch(/\nn: .*number/);
  expect(missing).toMatch(/\nn: |"n"/);
  expect(unknown).toContain("extra: Unknown field");
  const { parameters } = model.requests[0].tools.find((tool) => tool.name === name);
  expect(parameters).toMatchObject({ type: "object", properties: { n: { type: "number" } }, required: ["n"] });
});

test("files, sources and errors reach the model", async () => {
  const [picture, , thrown, cycle] = await results([["picture"], ["cite"], ["throws"], ["cycle"]]);
  expect([picture, thrown, cycle]).toEqual(
    ["A dot:", "Out of stock", "did run"].map((text) => expect.stringContaining(text)),
  );
  expect(sent("file")).toMatchObject([{ mediaType: "image/png", base64: png }]);
  expect(sent("source")).toMatchObject([{ title: "Returns", text: "30 days" }]);
});

test("setup gives deps, and a timeout aborts", async () => {
  expect(await results([["with_setup"], ["slow"]])).toEqual(["Corner shop", expect.stringContaining("timed out")]);
});

test("progress reaches a client that streams", async () => {
  model.script({ calls: [{ name: "reports" }] }, { text: "Done" });
  const headers = { accept: "text/event-stream" };
  const response = await server.fetch("/v1/conversations/progress/messages", { json: { text: "Go" }, headers });
  expect(await response.text()).toContain('{"percent":41}');
});

test("provider options are inherited unless cleared", async () => {
  await results([["flat", { n: 1 }]]);
  const entryOf = (name) => model.requests[0].tools.find((tool) => tool.name === name).entry;
  expect(entryOf("flat").eager_input_streaming).toBe(true);
  expect(entryOf("own_options")).not.toHaveProperty("eager_input_streaming");
});

describe("what may run", () => {
  test("an unavailable or rejected tool is neither offered nor run", async () => {
    expect(await results([["missing_key"], ["rejected"]])).toEqual([
      expect.stringContaining("UNSET"),
      expect.stringContaining("No tool"),
    ]);
    expect(offered().filter((name) => ["missing_key", "rejected"].includes(name))).toEqual([]);
    await server.waitFor(/tool_unavailable.*missing_key/);
  });

  test("an agent narrows the deployment, and a request the agent", async () => {
    const message = {
      agent: "narrow",
      tools: { allowed: ["flat", "zod", "inferred", "rejected"], rejected: ["=with_zod"] },
    };
    const calls = ["flat", "with_zod", "inferred"].map((name) => [name, { n: 1 }]);
    expect(await results(calls, message)).toEqual([
      "2",
      expect.stringContaining("No tool"),
      expect.stringContaining("No tool"),
    ]);
    expect(offered()).toEqual(["flat"]);
  });

  test("the listing searches names and descriptions", async () => {
    const found = async (q) => (await (await server.fetch(`/v1/tools?q=${q}`)).json()).items.map(({ name }) => name);
    expect(await found("WITH_")).toEqual(["with_setup", "with_zod"]);
    expect(await found("cite example")).toEqual(["cite"]);
  });
});

describe("steering", () => {
  test("a forced choice lasts one round", async () => {
    await results([["flat", { n: 1 }]], { agent: "forced" });
    expect(model.requests.map(({ toolChoice }) => toolChoice)).toEqual([{ tool: "flat" }, "auto"]);
    expect(model.requests[0].parallelCalls).toBe(false);
  });

  test("no more calls run at once than the limit", async () => {
    const running = await results(Array(6).fill(["overlap"]));
    expect(Math.max(...running.map(Number))).toBeLessThanOrEqual(2);
  });

  test("hooks run around each model call and tool call", async () => {
    const calls = [1, 11].map((n) => ["flat", { n }]);
    expect(await results(calls, { agent: "hooked" })).toEqual(["Seen: 2", expect.stringContaining("Too many")]);
    expect(model.requests.map(({ maxTokens }) => maxTokens)).toEqual([1001, 1002]);
    model.script({ text: "Rude" });
    expect(await server.say("rude", { text: "Go", agent: "hooked" })).toMatchObject({ status: "failed" });
  });
});
