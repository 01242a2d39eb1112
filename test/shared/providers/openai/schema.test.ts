import { type Schema, Validator } from "@cfworker/json-schema";
import * as fc from "fast-check";
import { toStrictJsonSchema } from "openai/lib/transform";
import { describe, expect, test } from "vitest";
import { fitSchema } from "../../../../shared/providers/openai/schema.ts";
import { withoutPlaceholders } from "../../../../shared/providers/openai/strict-arguments.ts";

const string = { type: "string" };
const object = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required });
const strict = (schema) => fitSchema(schema, { strict: true });
const accepts = (schema, value) => new Validator(structuredClone(schema) as Schema, "2020-12").validate(value).valid;
const received = (schema, written) => JSON.parse(withoutPlaceholders(JSON.stringify(written), strict(schema)));

describe("without strict mode", () => {
  test("a schema that OpenAI takes stays the same object", () => {
    const schema = { ...object({ a: { oneOf: [string, { $ref: "#/$defs/b" }] } }, []), $defs: { b: { const: 1 } } };
    expect(fitSchema(schema, {})).toBe(schema);
  });

  test("arrays get items and the root gets properties, and allow what they did", () => {
    const pair = { type: "array", items: [string, { type: "number" }], additionalItems: false };
    const fitted = fitSchema(object({ any: { type: ["array", "null"] }, pair }), {});
    expect(fitted.properties.any.items).toEqual({});
    expect(accepts(fitted, { any: [1, "a"], pair: ["a", 1] })).toBe(true);
    expect(accepts(fitted, { any: null, pair: ["a", 1, 2] })).toBe(false);
    expect(accepts(fitted, { any: null, pair: [1, 1] })).toBe(false);
    expect(fitSchema({ type: "object" }, {})).toEqual({ type: "object", properties: {} });
  });
});

describe("in strict mode", () => {
  test("a strict schema stays the same object", () => {
    const schema = { ...object({ a: string }), additionalProperties: false };
    expect(strict(schema)).toBe(schema);
  });

  test("rules that it has no keyword for are told in words", () => {
    const tags = {
      type: "array",
      items: { type: "string", format: "uri", not: { pattern: "^ftp" } },
      uniqueItems: true,
    };
    const fitted = strict(object({ tags }));
    expect(fitted.properties.tags.description).toContain("uniqueItems");
    expect(fitted.properties.tags.items.description).toMatch(/uri.*ftp/);
    expect(() => toStrictJsonSchema(fitted)).not.toThrow();
  });

  test.each([
    ["#/properties/a", object({ a: { type: "object", additionalProperties: string } })],
    ["#/properties/a", object({ a: { type: "object" } })],
    ["#/properties/a", object({ a: { type: "array" } })],
    ["#/properties/a/items", object({ a: { type: "array", items: {} } })],
    ["#/properties/not", object({ not: {} })],
    ["#/properties/a", object({ a: { allOf: [object({ b: string }), object({ c: string })] } })],
    ["#/properties/a", object({ a: { type: ["string", "null"] } }, [])],
    ["#/properties/a", object({ a: { enum: Array.from({ length: 1001 }, (_, i) => i) } })],
    ["#", { anyOf: [object({ a: string }), object({ b: string })] }],
  ])("what would lose its meaning is refused at %s (%#)", (path, schema) => {
    expect(() => strict(schema)).toThrow(`At ${path}: `);
  });

  test("a null means left out in one member of a union, and null in the other", () => {
    const keep = object({ kind: { const: "keep" }, note: string }, ["kind"]);
    const clear = object({ kind: { const: "clear" }, note: { type: ["string", "null"] } });
    const schema = object({ edits: { type: "array", items: { oneOf: [keep, clear] } } });
    const edits = ["keep", "clear"].map((kind) => ({ kind, note: null }));
    expect(received(schema, { edits })).toEqual({ edits: [{ kind: "keep" }, { kind: "clear", note: null }] });
  });

  test("nulls are removed through recursive references", () => {
    const node = object({ name: string, next: { $ref: "#/$defs/node", description: "The next one" } }, ["name"]);
    const schema = { ...object({ head: { $ref: "#/$defs/node" } }), $defs: { node } };
    const head = { name: "a", next: { name: "b", next: null } };
    expect(received(schema, { head })).toEqual({ head: { name: "a", next: { name: "b" } } });
  });

  test("a reference into an optional property does not become optional itself", () => {
    const schema = object({ from: object({ city: string }), to: { $ref: "#/properties/from/properties/city" } }, [
      "to",
    ]);
    expect(accepts(strict(schema), { from: null, to: "Paris" })).toBe(true);
    expect(accepts(strict(schema), { from: null, to: null })).toBe(false);
  });

  test("arguments that were cut short pass through", () => {
    expect(withoutPlaceholders('{"a":null,"b', strict(object({ a: string }, [])))).toBe('{"a":null,"b');
  });

  test("the tool gets what the model meant, for any schema", () => {
    // Each case is a schema, a value of it, and that value as strict decoding writes it.
    const leaf = fc.constantFrom(
      { schema: string, meant: "null", written: "null" },
      { schema: { type: "integer" }, meant: 0, written: 0 },
      { schema: { anyOf: [string, { type: "null" }] }, meant: null, written: null },
    );
    const objectOf = (child) =>
      fc.dictionary(fc.constantFrom("a", "type", "items", "constructor"), fc.tuple(child, fc.nat(2))).map((members) => {
        const result = { schema: object({}), meant: {}, written: {} };
        for (const [name, [{ schema, meant, written }, use]] of Object.entries(members)) {
          const isRequired = use === 0 || meant === null;
          result.schema.properties[name] = schema;
          if (isRequired) result.schema.required.push(name);
          if (isRequired || use === 1) result.meant[name] = meant;
          result.written[name] = isRequired || use === 1 ? written : null;
        }
        return result;
      });
    const listOf = (child) =>
      child.map(({ schema, meant, written }) => ({
        schema: { type: "array", items: schema },
        meant: [meant],
        written: [written],
      }));
    const deeper = (child) => fc.oneof(leaf, objectOf(child), listOf(child));
    const property = fc.property(objectOf(deeper(deeper(leaf))), ({ schema, meant, written }) => {
      expect(() => toStrictJsonSchema(strict(schema))).not.toThrow();
      expect(accepts(strict(schema), written)).toBe(true);
      expect(received(schema, written)).toEqual(meant);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
