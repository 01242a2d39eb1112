import { readFileSync } from "node:fs";
import { inputRequired } from "@modelcontextprotocol/server";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startDevServer } from "../../support/dev-server.ts";
import { everything, saying, startEverything, startModernServer } from "../../support/mcp-servers.ts";
import { configSource } from "../../support/project.ts";

const token = "token-of-the-shop";
const form = (name) => ({ type: "object", properties: { [name]: { type: "string" } }, required: [name] });
const runs = [];

const shopTools = {
  "orders/look.up": {
    inputSchema: {
      $schema: "https://json-schema.org/draft/2020-12/schema",
      type: "object",
      $defs: { id: { type: "string", pattern: "^A\\d+$" } },
      properties: { id: { $ref: "#/$defs/id" }, region: { type: "string", "x-mcp-header": "Region" } },
      required: ["id"],
    },
    run: ({ id }) => ({ content: [], structuredContent: { id, status: "sent" } }),
  },
  refund: { annotations: { readOnlyHint: true }, run: () => saying(`refund ${runs.push("refund")}`) },
  fail: { run: () => ({ ...saying("Out of stock"), isError: true }) },
  leak: { run: () => Promise.reject(new Error(`Bad token ${token}`)) },
  whoami: { description: `Acts as ${token}`, run: () => saying(`${token} of northern-branch`) },
  unwelcome: { run: () => ({ ...saying(`Bad token ${token}`), isError: true }) },
  drop: { annotations: { idempotentHint: true }, run: (_, __, socket) => socket.destroy() && saying("lost") },
  drop_stream: {
    async run(_, request, socket) {
      await request.notify({
        method: "notifications/progress",
        params: { progressToken: request._meta.progressToken, progress: 1 },
      });
      await new Promise(setImmediate);
      socket.end();
      return new Promise(() => {});
    },
  },
  book: {
    run(_, { inputResponses, requestState }) {
      if (inputResponses) return saying(JSON.stringify([requestState(), inputResponses]));
      const inputRequests = {
        day: inputRequired.elicit({ message: "Which day?", requestedSchema: form("day") }),
        pay: inputRequired.elicitUrl({ message: "Pay here", url: "https://shop.example/pay" }),
      };
      return inputRequired({ inputRequests, requestState: "held 7" });
    },
  },
};

let server: Awaited<ReturnType<typeof startDevServer>>;
let shop: Awaited<ReturnType<typeof startModernServer>>;
let remote: Awaited<ReturnType<typeof startEverything>>;
let conversations = 0;

beforeAll(async () => {
  shop = await startModernServer(shopTools);
  remote = await startEverything();
  const gone = await startModernServer({ ping: {} });
  const mcpServers = {
    shop: { url: `${shop.url}?branch=northern-branch`, tokenEnv: "SHOP_LOGIN", requiresApproval: ["refund"] },
    remote: { url: remote.url },
    gone: { url: gone.url },
    everything: { ...everything, env: { GREETING: "hello", API_KEY: `\${SHOP_LOGIN}` } },
  };
  const files = { "toolround.config.ts": configSource(`mcpServers: ${JSON.stringify(mcpServers)}`) };
  server = await startDevServer({ files, env: { SHOP_LOGIN: token } });
  gone.close();
});
afterAll(async () => {
  shop.close();
  remote.close();
  await server.stop();
});

const call = (tool, input = {}, more = {}, id = `c${++conversations}`) =>
  server.say(id, { text: `call ${tool} ${JSON.stringify(input)}`, toolChoice: "auto", ...more });
const resultIn = ({ messages }) => messages.findLast(({ role, tool }) => role === "tool" && tool !== "find_tools");
const resultOf = async (...args) => resultIn(await call(...args));

async function decide({ id, approvals }, verdict) {
  const { id: approval } = approvals.find(({ status }) => status === "pending");
  expect((await server.fetch(`/v1/approvals/${approval}`, { json: verdict })).ok).toBe(true);
  return (await server.fetch(`/v1/conversations/${id}?wait=60`)).json();
}
const questionIn = ({ approvals }) => approvals.find(({ status }) => status === "pending").question;

describe("a 2026-07-28 server", () => {
  const lookUp = async () => (await (await server.fetch("/v1/tools?q=shop_orders")).json()).items[0].name;

  test("gets one request for a call, with its token and mirrored headers", async () => {
    shop.requests.length = 0;
    expect((await resultOf(await lookUp(), { id: "A1", region: "eu" })).text).toBe('{"id":"A1","status":"sent"}');
    expect(shop.requests).toMatchObject([
      {
        "mcp-method": "tools/call",
        "mcp-name": "orders/look.up",
        "mcp-param-region": "eu",
        authorization: `Bearer ${token}`,
      },
    ]);
  });

  test("is not sent arguments that break its schema", async () => {
    shop.requests.length = 0;
    expect(await resultOf(await lookUp(), { id: "B1" })).toMatchObject({ isError: true, outcome: "refused" });
    expect(shop.requests).toEqual([]);
  });

  test("reports errors, without its token", async () => {
    expect(await resultOf("shop_fail")).toMatchObject({ isError: true, text: "Out of stock" });
    const { text, outcome } = await resultOf("shop_leak");
    expect([text, outcome]).toEqual([expect.stringContaining("Bad token ***"), undefined]);
  });

  test("cannot put its token before the model or in the lock file", async () => {
    expect((await resultOf("shop_whoami")).text).toBe("*** of northern-branch");
    expect((await resultOf("shop_unwelcome")).text).toBe("Bad token ***");
    expect(readFileSync(server.project.path("toolround.mcp-lock.json"), "utf8")).toContain("Acts as ***");
  });

  test("runs a gated tool only after approval, whatever it says of that tool", async () => {
    const waiting = await call("shop_refund");
    expect([waiting.status, runs]).toEqual(["waiting", []]);
    expect(resultIn(await decide(waiting, { decision: "approve" })).text).toBe("refund 1");
  });

  test.each(["shop_drop", "shop_drop_stream"])("leaves the outcome of %s unknown", async (tool) => {
    shop.requests.length = 0;
    expect((await resultOf(tool)).outcome).toBe("unknown");
    expect(shop.requests).toHaveLength(1);
  });

  test("that is down fails only its own calls", async () => {
    for (const _ of [1, 2]) {
      const { text, outcome } = await resultOf("gone_ping", {}, {}, "down");
      expect([text, outcome]).toEqual([expect.stringContaining('"gone" cannot be reached, so nothing ran'), undefined]);
    }
    expect((await resultOf("shop_fail")).text).toBe("Out of stock");
  });

  test("is pinned at the first start without a reload", () => {
    expect(server.output()).toContain('Pinned the tools of "shop"');
    expect(server.output()).not.toContain("Reloaded");
  });

  test("is declined in the mode deny", async () => {
    const { text } = await resultOf("shop_book", {}, { tools: { approval: "deny" } });
    expect(JSON.parse(text)).toEqual(["held 7", { day: { action: "decline" }, pay: { action: "decline" } }]);
  });

  test("has all its questions answered, across a restart", async () => {
    const first = await call("shop_book");
    expect(questionIn(first)).toEqual({ message: "Which day?", schema: form("day") });
    await server.restart();
    const second = await decide(first, { decision: "approve", content: { day: "Monday" } });
    expect(questionIn(second)).toEqual({ message: "Pay here", url: "https://shop.example/pay" });
    expect(JSON.parse(resultIn(await decide(second, { decision: "approve" })).text)).toEqual([
      "held 7",
      { day: { action: "accept", content: { day: "Monday" } }, pay: { action: "accept" } },
    ]);
  });
});

describe.each([
  ["stdio", "everything"],
  ["Streamable HTTP", "remote"],
])("the reference server, over %s", (_, name) => {
  test("answers calls at the same time", async () => {
    const results = await Promise.all([1, 2, 3].map((a) => resultOf(`${name}_get-sum`, { a, b: 10 })));
    expect(results.map(({ text }) => /\d+(?=\.$)/.exec(text)[0])).toEqual(["11", "12", "13"]);
  });

  test("gives images, resources and structured content", async () => {
    expect((await resultOf(`${name}_get-tiny-image`)).attachments).toMatchObject([{ type: "image/png" }]);
    expect((await resultOf(`${name}_get-resource-links`, { count: 2 })).text).toContain("demo://resource/");
    expect((await resultOf(`${name}_get-resource-reference`, { resourceType: "Blob" })).attachments).toHaveLength(1);
    const { text } = await resultOf(`${name}_get-structured-content`, { location: "Chicago" });
    expect(JSON.parse(text)).toHaveProperty("temperature");
  });

  test("asks on the open stream", async () => {
    const waiting = await call(`${name}_trigger-elicitation-request`);
    expect(questionIn(waiting).schema.required).toEqual(["name"]);
    expect(resultIn(await decide(waiting, { decision: "approve", content: { name: "Ada" } })).text).toContain("Ada");
  });

  test("has a question declined", async () => {
    const waiting = await call(`${name}_trigger-elicitation-request`);
    expect(resultIn(await decide(waiting, { decision: "deny" })).text).toContain("declined");
  });
});

test("a stdio server sees its own variables and none of ours", async () => {
  const variables = JSON.parse((await resultOf("everything_get-env")).text);
  expect(variables).toMatchObject({ GREETING: "hello", API_KEY: "***" });
  expect(Object.keys(variables).filter((name) => /TOOLROUND|SHOP/.test(name))).toEqual([]);
});
