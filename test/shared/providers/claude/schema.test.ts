import { expect, test } from "vitest";
import { fitSchema } from "../../../../shared/providers/claude/schema.ts";

const object = (properties, more = {}) => ({ type: "object", properties, ...more });
const string = { type: "string" };

test("unions, references, nullables and arrays without items pass untouched", () => {
  const schema = object(
    { a: { anyOf: [string, { type: "null" }] }, b: { $ref: "#/$defs/b" }, c: { type: "array" }, d: { $ref: "#" } },
    { $defs: { b: string } },
  );
  expect(fitSchema(schema, {})).toBe(schema);
});

test("a union at the root becomes an object that still tells its branches", () => {
  const oneOf = [object({ kind: { const: "a" }, x: string }, { required: ["x"] }), object({ kind: { const: "b" } })];
  expect(fitSchema({ oneOf }, {})).toEqual(
    object(
      { kind: { anyOf: [{ const: "a" }, { const: "b" }] }, x: string },
      { description: expect.stringContaining(JSON.stringify(oneOf)) },
    ),
  );
});

test("a reference at the root is followed", () => {
  const schema = { $ref: "#/definitions/a~1b", definitions: { "a/b": object({ x: string }, { required: ["x"] }) } };
  expect(fitSchema(schema, {})).toMatchObject(object({ x: string }, { required: ["x"] }));
});

test("tuples and bounds of older drafts are brought up to date, and properties named like keywords are not", () => {
  const { properties } = fitSchema(
    object({
      items: { type: "array", items: [string], additionalItems: false },
      n: { minimum: 0, exclusiveMinimum: true },
    }),
    {},
  );
  expect(properties).toEqual({
    items: { type: "array", prefixItems: [string], items: false },
    n: { exclusiveMinimum: 0 },
  });
});

test("strict mode closes objects and puts bounds into words", () => {
  expect(fitSchema(object({ n: { type: "number", description: "Count", minimum: 1 } }), { strict: true })).toEqual(
    object(
      { n: { type: "number", description: 'Count\nMust also satisfy {"minimum":1}' } },
      { additionalProperties: false },
    ),
  );
});

test.each([
  [{ type: "string" }, false, "At #:"],
  [{ $ref: "#/missing" }, false, "#/missing"],
  [object({ $filter: string }), false, "#/properties/$filter"],
  [object({ next: { $ref: "#" } }), true, "#/properties/next"],
  [
    object({ a: { $ref: "#/$defs/a" } }, { $defs: { a: object({ b: { $ref: "#/$defs/a" } }) } }),
    true,
    "#/$defs/a/properties/b",
  ],
  [object({ map: { type: "object", additionalProperties: string } }), true, "#/properties/map"],
  [object({ list: { type: "array" } }), true, "#/properties/list"],
  [object({ anything: {} }), true, "#/properties/anything"],
])("%j (strict: %s) fails with its path", (schema, strict, path) => {
  expect(() => fitSchema(schema, { strict })).toThrow(path);
});
