import { expect } from "vitest";
import * as z from "zod";
import { attachment, searchResults } from "../../../../shared/index.ts";
import { png, tool } from "./harness.ts";

// What must hold with any model. `npm test` plays each `script` on the stand-ins; `npm run test:live` asks real ones.

const stock = (fields = {}) =>
  tool(({ item }) => `${item === "apples" ? 731 : 486} in stock`, {
    description: "Counts the stock of one item.",
    parameters: z.object({ item: z.enum(["apples", "pears"]), shelf: z.number().int().min(1).optional() }),
    ...fields,
  });
const count = (item) => ({ name: "stock", arguments: { item } });
const askApples = "How many apples are in stock? Answer in digits.";
const appleTurn = [{ reasoning: [{ text: "Count them." }], calls: [count("apples")] }, { text: "731" }];
const pearTurn = [{ calls: [count("pears")] }, { text: "486" }];

function expectAnswer({ status, error, text }, answer) {
  expect({ status, error, text }).toEqual({ status: "idle", text: expect.stringMatching(answer) });
}

export const checks = [
  {
    title: "a tool turn, with its usage",
    script: appleTurn,
    async run(start) {
      const view = await start({ tools: { stock: stock() } }).send(askApples);
      expectAnswer(view, "731");
      expect(view.usage.output).toBeGreaterThan(0);
    },
  },
  {
    title: "a strict tool",
    script: appleTurn,
    async run(start) {
      expectAnswer(await start({ tools: { stock: stock({ strict: true }) } }).send(askApples), "731");
    },
  },
  {
    title: "two calls for one question",
    script: [{ calls: [count("apples"), count("pears")] }, { text: "731 and 486" }],
    async run(start) {
      const app = start({ tools: { stock: stock() } });
      expectAnswer(await app.send("How many apples, and how many pears, are in stock? Answer in digits."), /731.*486/s);
    },
  },
  {
    title: "reasoning across a restart and new instructions",
    script: [...appleTurn, ...pearTurn, { text: "1217" }],
    async run(start, modelOptions) {
      const app = start({ tools: { stock: stock() }, config: { modelOptions: { ...modelOptions, reasoning: "low" } } });
      expectAnswer(await app.send(askApples), "731");
      app.redeploy({});
      expectAnswer(await app.send("And pears?"), "486");
      app.reconfigure({ instructions: "Be brief." });
      expectAnswer(await app.send("How many is that in all?"), /1.?217/);
    },
  },
  {
    title: "a tool that arrives, and then no tools at all",
    script: [{ text: "Hello" }, ...appleTurn, { text: "731" }],
    async run(start) {
      const app = start({ tools: { stock: stock(), hours: tool("9 to 5") } });
      expectAnswer(await app.send("Say hello.", { tools: { rejected: ["stock"] } }), /hello/i);
      expectAnswer(await app.send(askApples), "731");
      expectAnswer(await app.send("Say that number again.", { tools: { allowed: [] } }), "731");
    },
  },
  {
    title: "a forced tool",
    script: [{ calls: [{ name: "hours" }] }, { text: "Hello" }],
    async run(start) {
      const hours = tool("9 to 5", { description: "The opening hours." });
      expectAnswer(await start({ tools: { hours } }).send("Hello", { toolChoice: { tool: "hours" } }), /\S/);
      expect(hours.runs).toHaveLength(1);
    },
  },
  {
    title: "an image from a tool is seen, or its refusal is reported",
    script: [{ calls: [{ name: "photo" }] }, { text: "Red" }],
    async run(start) {
      const photo = tool(() => attachment(png, { name: "photo.png" }), { description: "A photo of the product." });
      const view = await start({ tools: { photo } }).send("Look at the photo of the product. What colour is it?");
      expectAnswer(view, view.warnings[0]?.code === "unsupported_attachment" ? /\S/ : /red/i);
    },
  },
  {
    title: "search results",
    script: [{ calls: [{ name: "policy" }] }, { text: "43 days" }],
    async run(start) {
      const found = searchResults([
        { source: "https://example.com/returns", title: "Returns", text: "Within 43 days." },
      ]);
      const policy = tool(found, { description: "Searches the returns policy." });
      expectAnswer(await start({ tools: { policy } }).send("How many days do I have to return a thing?"), "43");
    },
  },
  {
    title: "structured output after a tool",
    script: [appleTurn[0], { text: '{"apples":731}' }],
    async run(start) {
      const output = { type: "object", properties: { apples: { type: "integer", minimum: 0 } }, required: ["apples"] };
      expect((await start({ tools: { stock: stock() } }).send(askApples, { output })).output).toEqual({ apples: 731 });
    },
  },
];

/** Runs a check on an app that streams, or does not. */
export function runCheck({ run }, start, stream) {
  const modelOptions = { stream };
  return run(({ config, ...options }) => start({ ...options, config: { modelOptions, ...config } }), modelOptions);
}
