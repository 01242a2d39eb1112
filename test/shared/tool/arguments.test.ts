import * as fc from "fast-check";
import { defineTool, parameter } from "toolround";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import * as mini from "zod/mini";
import { validateArguments, validateValue } from "../../../shared/tool/arguments.ts";
import { describeTool } from "../../../shared/tool/describe.ts";

function validate(parameters, input) {
  const tool = defineTool({ description: "A tool.", parameters, execute() {} });
  return validateArguments(tool, describeTool(tool, { name: "a", source: "a" }).schema, input);
}

const forms = {
  flat: { city: parameter("City"), days: parameter("Days", { type: "integer", required: false }) },
  zod: z.object({ city: z.string(), days: z.int().optional() }),
  "zod/mini": mini.object({ city: mini.string(), days: mini.optional(mini.int()) }),
  "JSON Schema": {
    type: "object",
    properties: { city: { type: "string" }, days: { type: "integer" } },
    required: ["city"],
  },
};

describe.each(Object.entries(forms))("%s", (_, parameters) => {
  test("passes good arguments", async () => {
    expect(await validate(parameters, { city: "Oslo", days: 2 })).toEqual({ value: { city: "Oslo", days: 2 } });
  });

  test.each([
    [{}, /city/],
    [{ city: 1 }, /^city: .*string/],
    [{ city: "Oslo", days: 1.5 }, /^days: /],
    [{ city: "Oslo", dais: 2 }, /^dais: Unknown field.*city, days/],
    [JSON.parse('{ "city": "Oslo", "__proto__": {} }'), /^__proto__: Unknown field/],
    [{ city: "Oslo", constructor: 1 }, /^constructor: Unknown field/],
  ])("names the field at fault in %j", async (input, message) => {
    expect((await validate(parameters, input)).error).toMatch(message);
  });

  test("never rejects and never changes its input", () =>
    fc.assert(
      fc.asyncProperty(fc.dictionary(fc.constantFrom("city", "days", "%", "a/b"), fc.jsonValue()), async (input) => {
        const before = JSON.stringify(input);
        expect((await validate(parameters, input)).error ?? "").not.toContain("could not finish");
        expect(JSON.stringify(input)).toBe(before);
      }),
      { seed: 1 },
    ));
});

describe("unknown fields", () => {
  const Tree = z.object({
    get children() {
      return z.array(Tree);
    },
  });
  const payment = z.discriminatedUnion("by", [
    z.object({ by: z.literal("card"), cvc: z.string() }),
    z.object({ by: z.literal("cash") }),
  ]);

  test.each([
    [
      "in arrays",
      z.object({ lines: z.array(z.object({ a: z.int() })) }),
      { lines: [{ a: 1 }, { a: 1, b: 1 }] },
      "lines.1.b",
    ],
    ["behind references", Tree, { children: [{ children: [], size: 1 }] }, "children.0.size"],
    ["of another branch of a union", z.object({ payment }), { payment: { by: "cash", cvc: "1" } }, "payment.cvc"],
    ["in a nullable object", z.object({ a: z.object({}).nullable() }), { a: { b: 1 } }, "a.b"],
    ["in a record's values", z.object({ a: z.record(z.string(), z.object({})) }), { a: { any: { b: 1 } } }, "a.any.b"],
    ["beside alternatives", { properties: { a: {} }, anyOf: [{ required: ["a"] }] }, { a: 1, b: 1 }, "b"],
  ])("are refused %s", async (_, parameters, input, field) => {
    expect((await validate(parameters, input)).error).toContain(`${field}: Unknown field`);
  });

  test.each([
    ["a loose object", z.looseObject({})],
    ["an unknown value", z.object({ a: z.unknown() })],
    ["an object without properties", { a: parameter("Anything", { type: "object" }) }],
    ["a pattern", { type: "object", patternProperties: { "^a$": true } }],
    ["one part of an intersection", { allOf: [{ properties: { z: {} } }, { properties: { a: {} } }] }],
  ])("are admitted by %s", async (_, parameters) => {
    expect(await validate(parameters, { a: { b: 1 } })).toEqual({ value: { a: { b: 1 } } });
  });
});

test("defaults, transforms and refinements apply", async () => {
  const schema = z.object({
    n: z
      .string()
      .transform(Number)
      .refine(async (n) => n > 0, "Too small"),
    unit: z.string().default("c"),
  });
  expect(await validate(schema, { n: "2" })).toEqual({ value: { n: 2, unit: "c" } });
  expect(await validate(schema, { n: "0" })).toEqual({ error: "n: Too small" });
  expect(await validate({ n: parameter("N", { type: "number", default: 3 }) }, {})).toEqual({ value: { n: 3 } });
});

test("a default in a signature is filled in, so that an approval rule sees it", async () => {
  const schema = { type: "object", properties: { amount: { type: "number", default: 100 } } };
  const inferred = defineTool({ description: "Refund.", execute: ({ amount = 100 }) => amount });
  expect(await validateArguments(inferred, JSON.stringify(schema), {})).toEqual({ value: { amount: 100 } });
  expect(await validate(schema, {})).toEqual({ value: {} });
});

test("a refinement that throws refuses the call", async () => {
  const schema = z.object({}).refine(() => JSON.parse("{"));
  expect((await validate(schema, {})).error).toContain("could not finish");
});

test("a tool cannot change the logged arguments through what it is given", async () => {
  const input = { list: [1] };
  (await validate(z.object({ list: z.any() }), input)).value.list.push(2);
  expect(input).toEqual({ list: [1] });
});

test("any value can be checked against an output schema, even a frozen one", async () => {
  expect(await validateValue(z.array(z.int()), [1])).toEqual({ value: [1] });
  expect((await validateValue(Object.freeze({ type: "array", items: { type: "integer" } }), [1, "2"])).error).toMatch(
    /^1: /,
  );
});
