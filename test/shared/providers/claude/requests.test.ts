import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { provider as anthropicProvider } from "../../../../shared/providers/anthropic/index.ts";
import { provider as bedrockProvider } from "../../../../shared/providers/bedrock/index.ts";
import { claudeTraits } from "../../../../shared/providers/claude/traits.ts";
import { assistant, call, exchange, spec, text, user } from "../../../support/entries.ts";
import { callModel, storedFile } from "../../../support/model-call.ts";
import { anthropic } from "../../../support/stand-ins/anthropic.ts";
import { bedrock } from "../../../support/stand-ins/bedrock.ts";
import { startStandIn } from "../../../support/stand-ins/stand-in.ts";

const hosts = [
  { name: "Anthropic", provider: anthropicProvider, standIn: await startStandIn(anthropic) },
  { name: "Bedrock", provider: bedrockProvider, standIn: await startStandIn(bedrock) },
];
afterAll(() => Promise.all(hosts.map(({ standIn }) => standIn.close())));

const png = storedFile("chart.png", "image/png", Buffer.from("png"));
const pdf = storedFile("Q3 — résumé.v2.pdf", "application/pdf", Buffer.from("pdf"));
const sources = { type: "sources", sources: [{ source: "https://example.com", title: "", text: "A fact." }] };
const marked = (name, ttl = undefined) =>
  spec(name, { options: { cache_control: { type: "ephemeral", ...(ttl && { ttl }) } } });
const marksIn = ({ body }) => JSON.stringify(body).match(/"cache_control"|"cachePoint"/g)?.length ?? 0;

describe.each(hosts)("Claude on $name", ({ provider, standIn }) => {
  beforeEach(() => {
    standIn.reset();
    standIn.always({ text: "Fine." });
  });

  async function send(request) {
    await callModel(provider, standIn.env, { model: "claude-sonnet-5-6", tools: [spec("lookup")], ...request });
    return standIn.requests.at(-1);
  }

  test("a history of blanks and made-up names is still accepted", async () => {
    const odd = call("odd", `functions.look up${"!".repeat(200)}`);
    const { items } = await send({
      instructions: " \n",
      entries: [
        user(" "),
        assistant("\n\n", odd),
        { role: "results", results: [{ call: odd, result: { parts: [text("")], isError: true } }] },
        user("One"),
        user("Two"),
        assistant({ type: "reasoning", text: "Cut short, so never signed" }),
        user("Three"),
      ],
    });
    expect(items.map(({ type }) => type).join(" ")).toBe("user call result user user assistant user");
  });

  test("what a result cannot hold follows the last result", async () => {
    const { items } = await send({
      entries: [
        user("Go"),
        ...exchange(
          { parts: [text("Failed"), png], isError: true },
          { parts: [text("Found"), sources] },
          { parts: [sources] },
        ),
      ],
    });
    expect(items.slice(4).map(({ type }) => type)).toEqual(["result", "result", "result", "source", "file", "source"]);
  });

  test("one document can appear many times, under its own name", async () => {
    const { items, body } = await send({ entries: [user(pdf), user(pdf), ...exchange({ parts: [pdf, pdf] })] });
    expect(items.filter(({ type }) => type === "file")).toHaveLength(4);
    expect(JSON.stringify(body)).toContain(pdf.name);
  });

  test.each([
    ["the instructions and the history", { instructions: "Help." }, 2],
    ["nothing when switched off", { instructions: "Help.", options: { cache: false } }, 0],
    ["only the user's mark when switched off", { tools: [marked("a")], options: { cache: false } }, 1],
    [
      "the history beside three marks of the user's",
      { instructions: "Help.", tools: [..."abc"].map((name) => marked(name)) },
      4,
    ],
    ["within the limit when every tool is marked", { tools: [..."abcdefgh"].map((name) => marked(name)) }, 4],
    [
      "in a legal order of lifetimes",
      { tools: [marked("a"), marked("b", "1h"), marked("c")], instructions: "Help." },
      4,
    ],
    [
      "the last request's end, when many results have pushed it out of reach",
      { entries: [user("Go"), ...exchange(...Array(12).fill({ parts: [text("ok")] }))], instructions: "Help." },
      3,
    ],
  ])("caches %s", async (_, request, marks) => {
    expect(marksIn(await send(request))).toBe(marks);
  });

  test.each([
    [0, 20],
    [5, 4],
  ])("of many strict tools with %i optional fields each, the first %i are sent as strict", async (optional, count) => {
    const properties = Object.fromEntries(Array.from({ length: optional }, (_, i) => [`p${i}`, { type: "string" }]));
    const parameters = { type: "object", properties, additionalProperties: false };
    const { tools } = await send({
      tools: Array.from({ length: 30 }, (_, i) => spec(`t${i}`, { strict: true, parameters })),
    });
    expect(tools.map(({ entry }) => Boolean(entry.strict))).toEqual(tools.map((_, i) => i < count));
  });

  const models = ["claude-haiku-4-5", "claude-opus-4-6", "claude-sonnet-5", "claude-opus-5-6", "claude-fable-5-2"];
  test.each(models)(
    "%s accepts every effort, with a temperature, a small limit and any choice it allows",
    async (model) => {
      const choices = provider.traits(model).forcedChoice
        ? ["auto", "none", "required", { tool: "lookup" }]
        : ["auto", "none"];
      for (const reasoning of [undefined, "none", "low", "max"]) {
        for (const [i, toolChoice] of choices.entries()) {
          const options = { reasoning, temperature: 0.3, maxTokens: [4000, 500][i % 2] };
          expect(await send({ model, toolChoice, options })).toMatchObject({
            toolChoice,
            maxTokens: options.maxTokens,
          });
        }
      }
    },
  );

  test("thinking on a budget is not switched on in the middle of a run of calls", async () => {
    const asks = async (entries) =>
      JSON.stringify((await send({ model: "claude-haiku-4-5", entries, options: { reasoning: "low" } })).body).includes(
        "budget_tokens",
      );
    const run = [user("Go"), ...exchange({ parts: [text("ok")] })];
    expect(await asks(run)).toBe(false);
    expect(await asks([...run, assistant("Done."), user("Again")])).toBe(true);
  });

  test("files past the request's limit are refused before any is read", async () => {
    const unreadable = { ...pdf, id: "absent", size: 4_000_000 };
    await expect(send({ entries: [user(...Array(7).fill(unreadable))] })).rejects.toMatchObject({
      code: "context_length",
    });
    expect(standIn.requests).toEqual([]);
  });
});

test.each([
  ["claude-3-5-haiku-latest", { maxOutputTokens: 4096, quirks: { thinking: false } }],
  ["us.anthropic.claude-sonnet-4-20250514-v1:0", { contextWindow: 200_000, quirks: { thinking: "budget" } }],
  ["claude-opus-4-7", { addsTools: false, forcedChoice: true }],
  ["claude-opus-4-8", { addsTools: true, forcedChoice: true }],
  ["claude-haiku-5-5", { forcedChoice: true, quirks: { thinking: "adaptive" } }],
  ["claude-fable-5", { forcedChoice: true, quirks: { thinking: "always" } }],
  ["claude-fable-5-1", { forcedChoice: false }],
  ["claude-sonnet-6", { forcedChoice: false, addsTools: true }],
  ["my-proxy-alias", { contextWindow: 200_000, addsTools: false }],
])("the traits of %s", (model, traits) => {
  expect(claudeTraits(model)).toMatchObject(traits);
});
