import { describe, expect, test } from "vitest";
import * as z from "zod";
import { tool, useStandIns } from "./harness.ts";

const done = { text: "Done." };
const calling = (...names) => ({ calls: names.map((name) => ({ name })) });

describe.each(await useStandIns())("$name", ({ standIn, start, sent, can, model }) => {
  const offered = () => standIn.requests.map(({ tools }) => tools.map(({ name }) => name));

  test("results go back together, in call order, straight after their calls", async () => {
    const fastHasRun = Promise.withResolvers();
    const slow = tool(() => fastHasRun.promise.then(() => "slow result"));
    const fast = tool(() => {
      setImmediate(fastHasRun.resolve);
      return "fast result";
    });
    const app = start({
      tools: { slow, fast, blank: tool(""), broken: tool(() => Promise.reject(new Error("It broke"))) },
    });
    standIn.script(async () => {
      await app.post("A message in the middle");
      return { text: " \n", ...calling("slow", "fast", "blank", "broken", "no such.tool!") };
    });
    standIn.always(done);
    await app.send("Go");
    const items = standIn.requests[1].items.filter(
      ({ type, text }) => type !== "reasoning" && (type !== "assistant" || text.trim()),
    );
    const [calls, results] = [items.slice(1, 6), items.slice(6, 11)];
    expect(results.map(({ type, id }) => [type, id])).toEqual(calls.map(({ id }) => ["result", id]));
    expect(results.map(({ text }) => text).join("|")).toMatch(
      /^slow result\|fast result\|.*\|.*It broke.*\|.*no such/s,
    );
  });

  test("a provider that reuses call ids still gets each result under its own", async () => {
    const again = { calls: [0, 1].map(() => ({ name: "count", id: "call_0" })) };
    standIn.script(again, again, done);
    let runs = 0;
    await start({ tools: { count: tool(() => `run ${++runs}`) } }).send("Go");
    expect(new Set(sent("result").map(({ id }) => id)).size).toBe(4);
    expect(runs).toBe(4);
  });

  test("a union, a reference, a nullable and an array without items keep their meaning", async () => {
    const parameters = {
      type: "object",
      properties: {
        size: { anyOf: [{ const: "small" }, { type: "number" }] },
        home: { $ref: "#/$defs/address" },
        note: { type: ["string", "null"] },
        extras: { type: "array" },
      },
      $defs: { address: { type: "object", properties: { street: { type: "string" } }, required: ["street"] } },
    };
    const either = z.union([z.object({ card: z.string() }), z.object({ iban: z.string() })]);
    const tools = { order: tool("ok", { parameters }), pay: tool("ok", { parameters: either }) };
    const input = { size: 3, home: { street: "High Street" }, note: null, extras: [1, "two"] };
    standIn.script(
      {
        calls: [
          { name: "order", arguments: input },
          { name: "pay", arguments: { iban: "DE1" } },
        ],
      },
      done,
    );
    await start({ tools }).send("Go");
    expect([tools.order.runs, tools.pay.runs]).toEqual([[input], [{ iban: "DE1" }]]);
    expect(JSON.stringify(standIn.requests[0].tools.map((tool) => tool.parameters))).toMatch(
      /small.*null.*street.*card.*iban/,
    );
  });

  test("the order in which tools were found does not change the request", async () => {
    standIn.always(done);
    for (const names of ["abc", "cab"])
      await start({ tools: Object.fromEntries([...names].map((name) => [name, tool("")])) }).send("Go");
    expect(offered()[0]).toEqual([..."abc"]);
    expect(JSON.stringify(standIn.requests[1].body)).toBe(JSON.stringify(standIn.requests[0].body));
  });

  test("a history with calls is accepted when no tool is left", async () => {
    const app = start({ tools: { lookup: tool("found") } });
    standIn.script(calling("lookup"), done, done);
    await app.send("Go");
    app.redeploy({ tools: {} });
    app.reconfigure({ instructions: "New instructions." });
    expect(await app.send("Again")).toMatchObject({ status: "idle" });
    expect(sent("result")).toHaveLength(1);
    expect(offered()[2]).not.toContain("lookup");
  });

  test("tools come and go mid-conversation, and the prefix holds where the API allows", async () => {
    const app = start({ tools: { a: tool(""), b: tool(""), c: tool("") } });
    standIn.always({ reasoning: [{ text: "Hm." }], ...done });
    const turns = [["a"], ["a", "b"], ["b", "c"], ["a", "c"]];
    for (const names of turns) await app.send("Go", { tools: { allowed: names.map((name) => `=${name}`) } });
    expect(offered().map((names) => names.sort())).toEqual(turns);
    expect(sent("reasoning").filter(({ signature }) => signature)).toHaveLength(
      /^(anthropic|openai)\//.test(model) ? 3 : 0,
    );
  });

  test("a tool that the filter left out is found and called", async () => {
    const refund = tool("refunded", { description: "Refund an order." });
    standIn.script(
      { reasoning: [{ text: "Search." }], calls: [{ name: "find_tools", arguments: { query: "refund" } }] },
      calling("refund"),
      done,
    );
    await start({ tools: { refund }, config: { tools: {} } }).send("Zzz");
    expect(offered().slice(0, 2)).toEqual([["find_tools"], ["find_tools", "refund"]]);
    expect(refund.runs).toHaveLength(1);
  });

  test("a provider gets its own share of the options, and no other's", async () => {
    const provider = model.split("/")[0];
    const other = provider === "openai" ? "gemini" : "openai";
    const providerOptions = { [provider]: { own_key: { deep: 1 } }, [other]: { foreign_key: 1 } };
    standIn.always(done);
    const modelOptions = { maxTokens: 1234, providerOptions: { [other]: { foreign_key: 1 } } };
    await start({ tools: { a: tool("", { providerOptions }) }, config: { modelOptions } }).send("Go");
    const [{ body, tools, maxTokens }] = standIn.requests;
    expect(JSON.stringify(tools[0].entry)).toContain('"own_key":{"deep":1}');
    expect(JSON.stringify(body)).not.toContain("foreign_key");
    expect(maxTokens).toBe(1234);
  });

  test.each(["required", { tool: "b" }])(
    "the choice %j is asked for, kept to, and lasts one round",
    async (toolChoice) => {
      const tools = { a: tool(""), b: tool("") };
      standIn.script({ text: "I would rather not." }, calling("b"), done);
      expect(await start({ tools }).send("Go", { toolChoice })).toMatchObject(done);
      const [first, , last] = standIn.requests;
      if (first.toolChoice === "auto") expect(first.items.at(-1).text).toContain("must call");
      else expect(first.toolChoice).toEqual(toolChoice);
      expect([last.toolChoice, tools.b.runs.length]).toEqual(["auto", 1]);
    },
  );

  test("with the choice none, no tool runs", async () => {
    const a = tool("");
    standIn.script(calling("a"), done);
    await start({ tools: { a } }).send("Go", { toolChoice: "none" });
    expect([standIn.requests[0].toolChoice, a.runs]).toEqual([can.noneChoice ? "none" : "auto", []]);
  });

  test("with parallel calls off, one call of a reply runs", async () => {
    const a = tool("");
    standIn.script(calling("a", "a"), done);
    await start({ tools: { a } }).send("Go", { parallelCalls: false });
    expect([standIn.requests[0].parallelCalls, a.runs.length]).toEqual([!can.parallelSwitch, 1]);
  });

  test.each(["length", "refusal"])("no call runs from a reply that stopped with %s", async (stop) => {
    const a = tool("");
    const app = start({ tools: { a } });
    standIn.script({ text: "Well", ...calling("a"), stop });
    standIn.always(done);
    await app.send("Go");
    expect(await app.send("Again")).toMatchObject({ status: "idle", ...done });
    expect(a.runs).toEqual([]);
  });
});
