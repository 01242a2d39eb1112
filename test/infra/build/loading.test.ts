import { describe, expect, test } from "vitest";
import { configSource, toolSource } from "../../support/project.ts";
import { failureOf, imports, load, namesIn, ownTools } from "./load.ts";

const fields = 'description: "A tool.", execute: () => 1';
const plain = toolSource(fields);
const definition = `defineTool({ ${fields} })`;
const jsImports = 'import { defineTool } from "toolround";\n';

describe("finding tools", () => {
  test("names come from the tool, its export or its file, in snake case", async () => {
    const names = await namesIn({
      "tools/getHTTPStatus.ts": plain,
      "tools/refund-order.mjs": plain,
      "tools/x.ts": toolSource(`name: "Chosen-Name", ${fields}`),
      "tools/many.ts": `${imports}export const listOrders = ${definition}, cancel = ${definition};`,
      "tools/both.ts": `${imports}export const inner = ${definition}; export default inner;`,
      "tools/old.cjs": `module.exports = require("toolround").${definition}`,
    });
    expect(names).toEqual(["Chosen-Name", "both", "cancel", "get_http_status", "list_orders", "old", "refund_order"]);
  });

  test("subfolders, helpers, tests and declarations are passed over, and an index file adds nothing", async () => {
    const explodes = 'throw new Error("imported")';
    const tools = await ownTools({
      "tools/weather.ts": plain,
      "tools/index.ts": 'export { default as forecast } from "./weather.ts"',
      "tools/helper.ts": `export const db = { execute() {}, get key() { throw new Error("unset") } }; export function wipe() { throw new Error('called') }`,
      "tools/lib/deep.ts": plain,
      "tools/README.md": "# Tools",
      ...Object.fromEntries(
        ["a.test.ts", "a.spec.js", "a.d.ts", "_draft.ts", "._weather.ts"].map((name) => [`tools/${name}`, explodes]),
      ),
    });
    expect(tools.map(({ entry }) => [entry.name, entry.source])).toEqual([["weather", "tools/weather.ts"]]);
  });

  test("paths are files, folders and comma lists, and a file given twice counts once", async () => {
    const files = { "a/one.ts": plain, "b c/two.ts": plain, "d/three.ts": plain, "tools/unused.ts": plain };
    const config = configSource('tools: { paths: ["a, b c", "./d/three.ts", "a/one.ts"] }');
    expect(await namesIn({ ...files, "toolround.config.ts": config })).toEqual(["one", "three", "two"]);
  });

  test("a project needs neither a config nor a tools folder", async () => {
    expect(await namesIn({})).toEqual([]);
  });

  test("a package's tools are found in exports, collections, getters and lazy imports", async () => {
    const own = `${jsImports}export default ${definition}`;
    const names = await namesIn(
      {
        "node_modules/kit/package.json": '{ "type": "module", "exports": "./index.js" }',
        "node_modules/kit/index.js": `${jsImports}export const direct = ${definition};
          export const list = [defineTool({ name: "listed", ${fields} })];
          export const more = { get fromGetter() { return ${definition} }, picked: () => import("./b.js").then((m) => m.default) };
          export const later = () => import("./a.js");
          export const awaited = async () => (await import("./c.js")).default;
          export const wipe = async () => { await import("./a.js"); throw new Error("called") };`,
        "node_modules/kit/a.js": own,
        "node_modules/kit/b.js": own,
        "node_modules/kit/c.js": own,
        "node_modules/@old/kit/index.js": `const { defineTool } = require("toolround");
          Object.defineProperty(exports, "lazyOld", { enumerable: true, get: () => ${definition} });`,
      },
      { flags: { tools: { require: ["kit,@old/kit"] } } },
    );
    expect(names).toEqual(["awaited", "direct", "from_getter", "later", "lazy_old", "listed", "picked"]);
  });

  test("a lazy import may lead to CommonJS, to a module that awaits, or to files of one name", async () => {
    const own = `${jsImports}export default ${definition}`;
    const names = await namesIn({
      "tools/all.ts": `export const old = () => import("./lib/old.cjs"), slow = () => import("./lib/slow.js");
        export const one = () => import("./lib/a/index.js"), two = async () => (await import("./lib/b/index.js")).default;`,
      "tools/lib/old.cjs": `module.exports = require("toolround").${definition}`,
      "tools/lib/slow.js": `await 0; ${own}`,
      "tools/lib/a/index.js": own,
      "tools/lib/b/index.js": own,
    });
    expect(names).toEqual(["old", "one", "slow", "two"]);
  });

  test("a package may be absent if its import is caught, and a tsconfig may extend what is absent", async () => {
    const optional = `try { require("absent-a"); await import("absent-b") } catch {}
      import("absent-c").then(Object).catch(() => {}); import(/* optional */ "absent-d").then(Object, () => {});\n`;
    const files = { "tools/a.ts": optional + plain, "tsconfig.json": '{ "extends": "@tsconfig/absent" }' };
    expect(await namesIn(files)).toEqual(["a"]);
  });

  test("a pattern reaches the model as it was written", async () => {
    const source = toolSource(`${fields}, parameters: z.object({ a: z.string().regex(/^[äö]+$/) })`);
    const [{ entry }] = await ownTools({ "tools/a.ts": source });
    expect(JSON.parse(entry.schema).properties.a.pattern).toBe("^[äö]+$");
  });

  test("the built-in tools load as a package, whole or one by one", async () => {
    const requiring = (name) => namesIn({}, { flags: { tools: { require: name } } });
    expect(await requiring("toolround/tools")).toEqual(
      expect.arrayContaining(["calculator", "current_date_time_tool"]),
    );
    expect(await requiring("toolround/tools/calculator")).toEqual(["calculator"]);
  });
});

describe("what stops the build", () => {
  const one = (source) => ({ "tools/a.ts": source });
  const gated = (rule) => toolSource(`${fields}, parameters: { amount: parameter("Sum") }, approval: ${rule}`);
  const onlySrc = { compilerOptions: { paths: { "@/*": ["./src/*"] } }, include: ["src"] };
  const config = (text) => ({ "toolround.config.ts": configSource(text) });

  test.each([
    [config('tools: { paths: "gone" }'), /gone does not exist/],
    [{ ...config('tools: { paths: "a.py" }'), "a.py": "" }, /a.py is not a TypeScript or JavaScript file/],
    [{ ...config('tools: { paths: "a.ts" }'), "a.ts": "export const a = 1" }, /a.ts exports no tool/],
    [config('tools: { require: "not-there" }'), /"not-there". Is it installed\?/],
    [one('throw new Error("no key")'), /tools\/a.ts could not be imported: no key/],
    [one("const = 1"), /tools\/a.ts:1:7: /],
    [one(Buffer.from(`\uFEFF${plain}`, "utf16le")), /tools\/a.ts is saved as UTF-16/],
    [one(Buffer.from(`// Größe\n${plain}`, "latin1")), /tools\/a.ts is not UTF-8 text/],
    [one(Buffer.from(plain, "utf16le")), /tools\/a.ts is saved as UTF-16/],
    [{ ...one('import "./b.png"'), "tools/b.png": Buffer.from([0x89, 0, 0xff]) }, /tools\/b.png cannot be imported/],
    [{ ...one('import "./b.yaml"'), "tools/b.yaml": "a: b c" }, /tools\/b.yaml cannot be imported/],
    [{ ...one(plain), "tsconfig.json": "{ broken" }, /^BuildError: JSON parse error in .*tsconfig.json'$/],
    [{ ...one('import "./b.node"'), "tools/b.node": Buffer.from([0x7f, 0, 0xff]) }, /tools\/b.node is a native addon/],
    [{ ...one('export { T } from "./_b"'), "tools/_b.ts": "export type T = 1" }, /a.ts:1:10: .* write `type` before/],
    [
      { ...one('import "@/b"'), "src/b.ts": "", "tsconfig.json": JSON.stringify(onlySrc) },
      /Could not resolve "@\/b".* `include` covers this file/,
    ],
    [one('import("absent").then(() => {})'), /Could not resolve "absent"$/],
    [{ "tools/what?.ts": plain }, /cannot read a path with "\?" in it. Rename that part of .*what\?.ts/],
    [one('import "absent"'), /tools\/a.ts:1:8: Could not resolve "absent"/],
    [one(`export default { ${fields} }`), /tools\/a.ts.*defineTool/],
    [{ "tools/größe.ts": plain }, /tools\/größe.ts: "größe" is not a legal tool name/],
    [{ "tools/find_tools.ts": plain }, /reserved/],
    [
      { "tools/a-b.ts": plain, "tools/a_b.js": plain },
      /Two tools are named "a_b": in tools\/a-b.ts and in tools\/a_b.js/,
    ],
    [one(toolSource("execute: () => 1")), /tools\/a.ts: a: description/],
    [one(toolSource(`${fields}, aproval: true`)), /Unknown key "aproval". Did you mean "approval"\?/],
    [one(toolSource(`${fields}, timeout: "soon"`)), /timeout: "soon" is not a duration/],
    [one(toolSource(`${fields}, parameters: z.string()`)), /a: parameters: Expected the schema of an object/],
    [one(toolSource(`${fields}, parameters: { city: z.string() }`)), /z.object/],
    [one(toolSource(`${fields}, parameters: z.object({ at: z.date() })`)), /a: parameters: Date/],
    [
      one(toolSource(`${fields}, parameters: { n: parameter("N", { type: "int" }) }`)),
      /At \/properties\/n: "int" is not a type/,
    ],
    [
      one(toolSource(`${fields}, parameters: { n: parameter("N", { pattern: "(" }) }`)),
      /a: parameters: Invalid regular/,
    ],
    [one(toolSource(`${fields}, parameters: { properties: { n: { $ref: "#/$defs/n" } } }`)), /refers to nothing/],
    [one(gated("{ aprovers: [] }")), /approval: Unknown key "aprovers"/],
    [one(gated('{ editable: ["amont"] }')), /approval.editable: "amont".*amount/],
    [
      { ...one(gated('{ approvers: ["finanse"] }')), ...config("approvers: { finance: {} }") },
      /"finanse". Did you mean "finance"\?/,
    ],
    [config('agents: { a: { approvers: ["boss"] } }'), /agents.a.approvers: there is no approver "boss"/],
    [config('mcp: { agent: "triage" }'), /there is no agent "triage"/],
    [config('toolChoice: { tool: "gone" }'), /no permitted tool "gone"/],
    [config('modle: "a/b"'), /toolround.config.ts: Unknown key "modle". Did you mean "model"\?/],
    [
      config("agents: { a: { tools: { alowed: [] } } }"),
      /agents.a.tools: Unknown key "alowed". Did you mean "allowed"\?/,
    ],
    [config("limits: { roundsPerTurn: 0 }"), /limits.roundsPerTurn: /],
    [config('tools: { approval: "yes" }'), /tools.approval: .*"ask"/],
    [config('publicUrl: "example.com"'), /publicUrl: Expected a URL/],
    [{ "toolround.config.ts": "export const config = {}" }, /export default/],
  ])("%#: $1", async (files, message) => {
    const failure = await failureOf(files);
    expect(failure).toMatch(/^BuildError: /);
    expect(failure).toMatch(message);
  });

  test("a mistyped variable gets a suggestion", async () => {
    expect(await failureOf({}, { env: { TOOLROUND_TOOLS__APROVAL: "deny" } })).toContain('"TOOLROUND_TOOLS__APPROVAL"');
  });
});

describe("allow and reject lists", () => {
  const files = Object.fromEntries(
    ["current_date", "date", "update", "eval"].map((name) => [`tools/${name}.ts`, plain]),
  );
  const permitted = async (config, options?) => {
    const { tools } = await load({ ...files, "toolround.config.ts": configSource(`tools: ${config}`) }, options);
    return tools.filter((tool) => tool.permitted).map(({ name }) => name);
  };

  test("allowed comes first, then rejected", async () => {
    expect(await permitted('{ allowed: ["DATE"], rejected: ["=date"] }')).toEqual(["current_date", "update"]);
    expect(await permitted("{ allowed: [] }")).toEqual([]);
  });

  test("variables outrank the file, and flags outrank variables", async () => {
    const env = { TOOLROUND_TOOLS__ALLOWED: "update" };
    expect(await permitted('{ allowed: ["eval"] }', { env })).toEqual(["update"]);
    expect(await permitted('{ allowed: ["eval"] }', { env, flags: { tools: { allowed: ["=date"] } } })).toEqual([
      "date",
    ]);
  });

  test("a term that matches nothing is reported", async () => {
    const config = configSource(
      'tools: { rejected: ["evil", "eval"] }, agents: { a: { tools: { allowed: ["=dat"] } } }',
    );
    expect((await load({ ...files, "toolround.config.ts": config })).warnings).toEqual([
      '"evil" in the rejected tools matches no tool.',
      '"=dat" in the allowed tools of the agent "a" matches no tool.',
    ]);
  });
});
