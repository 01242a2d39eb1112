import { defineTool } from "toolround";
import { expect, test } from "vitest";
import { describeTool } from "../../../shared/tool/describe.ts";

const entryOf = (fields, providerOptions?) =>
  describeTool(defineTool({ description: "A tool.", execute() {}, ...fields }), {
    name: "a",
    source: "a.ts",
    providerOptions,
  });

test("a JSON Schema is passed on unchanged, and its `strict` is the tool's", () => {
  const schema = { $schema: "http://json-schema.org/draft-07/schema#", type: "object", strict: true, "x-own": [1] };
  for (const parameters of [schema, { toJSONSchema: () => schema }]) {
    expect(entryOf({ parameters })).toMatchObject({ schema: JSON.stringify(schema), strict: true });
  }
});

test("provider options are inherited, shared out and cleared by null", () => {
  const inherited = { common: 1, anthropic: { cache_control: { type: "ephemeral" } } };
  const optionsOf = (providerOptions) => entryOf({ providerOptions }, inherited).providerOptions;
  expect(optionsOf({ anthropic: { cache_control: { ttl: "1h" } } })).toMatchObject({
    anthropic: { common: 1, cache_control: { type: "ephemeral", ttl: "1h" } },
    openai: { common: 1 },
  });
  expect(optionsOf({ common: null })).toEqual({ anthropic: inherited.anthropic });
  expect(optionsOf({ anthropic: null }).anthropic).toBeUndefined();
  expect(optionsOf(null)).toBeUndefined();
});

test("the digest follows what the model sees, and nothing else", () => {
  const seen = [
    {},
    { description: "Other." },
    { strict: true },
    { providerOptions: { a: 1 } },
    { parameters: { type: "object" } },
  ];
  expect(new Set(seen.map((fields) => entryOf(fields).digest)).size).toBe(seen.length);
  expect(entryOf({ always: true, timeout: 5 }).digest).toBe(entryOf({}).digest);
});
