import { expect, test } from "vitest";
import { fitSchema } from "../../../../shared/providers/gemini/schema.ts";

const fitted = (property) =>
  fitSchema({ type: "object", properties: { property }, $defs: { id: { type: "string" } } }, {}).properties.property;

test("a schema that Gemini reads stays the same object", () => {
  const schema = { type: "object", properties: { a: { type: ["string", "null"] }, b: { enum: ["x", 1] } } };
  expect(fitSchema(schema, { strict: true })).toBe(schema);
});

test.each([
  [{ const: "a" }, { enum: ["a"] }],
  [{ type: "array" }, { type: "array", items: {} }],
  [
    { type: "boolean", const: true },
    { type: "boolean", description: expect.stringContaining('"const":true') },
  ],
  [
    { $ref: "#/$defs/id", description: "Who" },
    { anyOf: [{ $ref: "#/$defs/id" }], description: "Who" },
  ],
])("%j is put in Gemini's terms", (given, expected) => {
  expect(fitted(given)).toEqual(expected);
});
