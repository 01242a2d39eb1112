import { beforeAll, describe, expect, test } from "vitest";
import { failureOf, imports, load } from "./load.ts";

const tool = (execute, before = "") =>
  `${imports}${before}\nexport default defineTool({ description: "A tool.", ${execute} });`;
const script = (execute) => tool(execute).replace(", type Tool", "");
const object = (properties, required?) => ({ type: "object", properties, ...(required && { required }) });
const [string, number, boolean] = ["string", "number", "boolean"].map((type) => ({ type }));

const documented = tool(`execute: ({ city, days = 3 }: {
  /**
   * The city,
   * in English.
   */
  city: string;
  days: number;
}) => city + days`);
const documentedSchema = object(
  { city: { ...string, description: "The city, in English." }, days: { ...number, default: 3 } },
  ["city"],
);

const cases = {
  "documented.ts": [documented, documentedSchema],
  "saved on windows.ts": [`\uFEFF${documented.replaceAll("\n", "\r\n")}`, documentedSchema],
  "one_line.ts": [
    tool("execute: (args: { /** First */ a: number; /** Second */ b?: boolean }) => args"),
    object({ a: { ...number, description: "First" }, b: { ...boolean, description: "Second" } }, ["a"]),
  ],
  "unions.ts": [
    tool(
      `execute: (args: { unit: "k" | "c"; again: "c" | "k"; note: string | null; size: 1 | "big"; level: Level }) => args`,
      'enum Level { Low = "low", High = "high" }',
    ),
    object(
      {
        unit: { ...string, enum: ["k", "c"] },
        again: { ...string, enum: ["c", "k"] },
        note: { anyOf: [string, { type: "null" }] },
        size: {
          anyOf: [
            { ...number, enum: [1] },
            { ...string, enum: ["big"] },
          ],
        },
        level: { ...string, enum: ["low", "high"] },
      },
      ["unit", "again", "note", "size", "level"],
    ),
  ],
  "imported.ts": [
    tool(
      "execute: async (order: Pick<Order, 'lines'> & { tags?: Record<string, number> }) => order",
      'import type { Order } from "./lib/order.ts";',
    ),
    object(
      {
        lines: { type: "array", description: "What was bought.", items: object({ sku: string }, ["sku"]) },
        tags: { type: "object", additionalProperties: number },
      },
      ["lines"],
    ),
  ],
  "tuple.ts": [
    tool("execute({ at }: { at: [number, number] }) { return at }"),
    object({ at: { type: "array", prefixItems: [number, number], minItems: 2, maxItems: 2 } }, ["at"]),
  ],
  "tree.ts": [
    tool("execute: ({ root }: { root: Tree }) => root", "type Tree = { children: Tree[] };"),
    {
      ...object({ root: { $ref: "#/$defs/type1" } }, ["root"]),
      $defs: { type1: object({ children: { type: "array", items: { $ref: "#/$defs/type1" } } }, ["children"]) },
    },
  ],
  "from_zod.ts": [
    tool(
      "execute: (args: z.infer<typeof shape>) => args",
      'import * as z from "zod"; const shape = z.object({ n: z.number() });',
    ),
    object({ n: number }, ["n"]),
  ],
  "named_function.ts": [
    tool("execute: run", "function run({ n }: { n: number }) { return n }"),
    object({ n: number }, ["n"]),
  ],
  "bound.ts": [
    tool("execute: run.bind(null)", "function run({ n }: { n: number }) { return n }"),
    object({ n: number }, ["n"]),
  ],
  "wrapped.ts": [
    tool(
      "execute: logged(({ n }: { n: number }) => n)",
      "const logged = <A extends unknown[]>(run: (...all: A) => unknown) => (...all: A) => run(...all);",
    ),
    object({ n: number }, ["n"]),
  ],
  "factory.ts": [
    `${imports}const make = <T>(description: string) => defineTool({ description, execute: (args: { value: T }) => args });
     export default make<boolean>("Made.");`,
    object({ value: boolean }, ["value"]),
  ],
  "annotated.ts": [
    `${imports}const tool: Tool = defineTool({ description: "Annotated.", execute: ({ n }: { n: number }) => n }); export default tool;`,
    object({ n: number }, ["n"]),
  ],
  "in_array.ts": [
    `${imports}export default [
      defineTool({ name: "other", description: "Other.", execute: (args: { n: number; m: number }) => args }),
      defineTool({ name: "in_array", description: "In an array.", execute: ({ n }: { n: number }) => n }),
    ];`,
    object({ n: number }, ["n"]),
  ],
  "all_optional.ts": [
    tool("execute: ({ n = usual }: { n?: number } = {}) => n", "const usual = 1;"),
    object({ n: { ...number, default: 1 } }),
  ],
  "nothing.ts": [tool("execute: () => 1"), object({})],
  "context_only.ts": [tool("execute: (_, { caller }) => caller.id"), object({})],
  "untyped.js": [
    script('execute: ({ /** The city */ city, unit = "c", days = 3 }) => city + unit + days'),
    object({ city: { ...string, description: "The city" }, unit: { ...string, default: "c" }, days: string }, ["city"]),
  ],
  "untyped_default.js": [script("execute: ({ city = '' } = {}) => city"), object({ city: { ...string, default: "" } })],
  "jsdoc.js": [
    script(`
      /**
       * @param {object} args
       * @param {number} args.count - How many
       * @param {boolean} [args.loud]
       */
      execute({ count, loud }) { return [count, loud] }`),
    object({ count: { ...number, description: "How many" }, loud: boolean }, ["count"]),
  ],
};

describe("a signature becomes a schema", () => {
  let tools = [];
  beforeAll(async () => {
    const files = Object.entries(cases).map(([file, [source]]) => [`tools/${file}`, source]);
    const order =
      "export interface Order {\n/** What was bought. */\nlines: readonly { sku: string }[]; placed: Date }";
    ({ tools } = await load({ ...Object.fromEntries(files), "tools/lib/order.ts": order }));
  });

  test.each(Object.entries(cases))("%s", (file, [, schema]) => {
    const name = file.replace(/\..*/, "").replaceAll(" ", "_");
    expect(JSON.parse(tools.find((tool) => tool.name === name).entry.schema)).toEqual(schema);
  });
});

test("a type that JSON cannot carry fails with its file, line and field", async () => {
  const fields = ["Date", "() => void", "bigint", "Map<string, string>", "Uint8Array", "symbol[]", "Missing", "Blob"];
  const files = fields.map((type, i) => [
    `tools/bad_${i}.ts`,
    tool(`execute: (args: { outer: {\n when: ${type} } }) => args`, 'import type { Missing } from "./nowhere.ts";'),
  ]);
  const failure = await failureOf({
    ...Object.fromEntries(files),
    "tools/scalar.ts": tool("execute: (city: string) => city"),
    "tools/opaque.js": script("execute: (args) => args.city"),
    "tools/anything.ts": tool("execute: (args: any) => args.city"),
  });
  for (const i of fields.keys())
    expect(failure).toContain(`tools/bad_${i}.ts:4: bad_${i}: the field "outer.when" has the type`);
  expect(failure).toContain(
    "tools/scalar.ts:3: scalar: the argument of execute has the type string, but must be an object",
  );
  expect(failure).toContain('tools/opaque.js:3: opaque: "args" has no type');
  expect(failure).toContain("tools/anything.ts:3: anything: the argument of execute has the type any");
});
