import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { writeApp } from "../../../infra/build/app-module.ts";
import { locate } from "../../../infra/build/location.ts";
import { bundleForNode } from "../../../infra/build/node-bundle.ts";
import { loadProject } from "../../../infra/build/project.ts";
import { writeFiles } from "../../../infra/build/write-files.ts";
import { configSource, createProject, toolSource } from "../../support/project.ts";

/** Builds a project's app, and imports it. */
async function build(files, { env = {}, flags = {}, local = false } = {}) {
  using folder = createProject(files);
  const project = await loadProject({ ...locate(folder.root), env, flags });
  const { file, plugins } = await writeApp(project, folder.path(".toolround"), { local });
  const output = { dir: folder.path("out"), entryFileNames: "app.mjs", codeSplitting: false };
  const built = await bundleForNode(project, { entry: { file }, plugins, output });
  await writeFiles(folder.path("out"), built);
  return { app: (await import(pathToFileURL(built[0].path).href)).default, code: String(built[0].contents) };
}

const run = async (app, name) => (await app.tools.find((tool) => tool.name === name).load()).execute({});

describe("a rejected tool leaves only its name and description", () => {
  const keep = 'defineTool({ name: "keep", description: "Kept.", execute: () => "kept" })';
  const drop = `defineTool({ name: "drop", description: "Dropped" + " here.", execute: () => secret() })`;
  const secret = 'function secret() { return "SECRET_CODE" }';
  const head = `import { defineTool } from "toolround"; ${secret}\n`;
  const kit = (files) => ({
    "toolround.config.ts": configSource('tools: { require: "kit" }'),
    ...Object.fromEntries(Object.entries(files).map(([name, code]) => [`node_modules/kit/${name}`, code])),
  });
  const withSchema = drop.replace(
    "execute",
    'parameters: z.object({ a: z.string().describe("SECRET_CODE") }), execute',
  );

  test.each(
    Object.entries({
      "in its own file": {
        "tools/a.ts": `${head}export default ${keep}`,
        "tools/b.ts": `${head}export default ${drop}`,
      },
      "beside another export": {
        "tools/a.ts": `import * as z from "zod"; ${head}export const a = ${keep}, b = ${withSchema}`,
      },
      "beside a definition that awaits": {
        "tools/a.ts": `${head}export const a = ${keep.replace('"Kept."', 'await "Größe 🙂"')}, b = ${drop}`,
      },
      "in an array": kit({ "index.js": `${head}export default [${keep}, ${drop}]` }),
      "behind a package's index": kit({
        "index.js": 'export { default as a } from "./a.js"; export * from "./b.js"',
        "a.js": `${head}export default ${keep}`,
        "b.js": `${head}export const b = ${drop}`,
      }),
      "in minified code": kit({
        "index.js": `${head.replace("defineTool", "defineTool as $d")}const a=${keep.replace("defineTool", "$d")},b=${drop.replace("defineTool", "$d")};export{a,b}`,
      }),
      "in CommonJS": kit({
        "index.js": `const t = require("toolround"); ${secret}; exports.__esModule = true; exports.default = (0, t.${keep.replace("(", ")(")}; exports.b = t.${drop}`,
      }),
    }),
  )("%s", async (_, files) => {
    const { app, code } = await build(files, { flags: { tools: { rejected: ["drop"] } } });
    expect(code.includes("SECRET_CODE")).toBe(false);
    const dropped = app.tools.find(({ name }) => name === "drop");
    expect(dropped).toMatchObject({ description: "Dropped here.", schema: "{}" });
    expect(dropped.load).toBeUndefined();
    expect(await run(app, "keep")).toBe("kept");
  });

  test("unless a permitted tool is built on it", async () => {
    const source = `${head}const b = ${drop}; export default [b, defineTool({ ...b, name: "keep", description: "Kept." })]`;
    const { app } = await build({ "tools/a.ts": source }, { flags: { tools: { rejected: ["drop"] } } });
    expect(await run(app, "keep")).toBe("SECRET_CODE");
  });
});

describe("providers", () => {
  const providersOf = async (config, options?) =>
    Object.keys((await build({ "toolround.config.ts": configSource(config) }, options)).app.providers);

  test("only those that are named are bundled", async () => {
    const config = 'model: "openai/a", fallbacks: ["deepseek/b"], agents: { a: { model: "gemini/c" } }';
    expect(await providersOf(config, { env: { ANTHROPIC_API_KEY: "k" } })).toEqual(["deepseek", "gemini", "openai"]);
  });

  test("without a model, the key decides, and the offline model stays local", async () => {
    expect(await providersOf("", { env: { OPENAI_API_KEY: "k" } })).toEqual(["openai"]);
    expect(await providersOf("")).toEqual(["anthropic"]);
    expect(await providersOf("", { local: true })).toEqual(["offline"]);
    await expect(providersOf('model: "offline/rules"')).rejects.toThrow("cannot be deployed");
  });

  test("a mistyped model gets a suggestion", async () => {
    await expect(providersOf('model: "antropic/a"')).rejects.toThrow('Did you mean "anthropic"?');
    await expect(providersOf('model: "claude"')).rejects.toThrow("provider/model");
  });

  test("schemas are fitted to their dialects", async () => {
    const tool = toolSource(
      'description: "A.", strict: true, parameters: z.object({ a: z.string().optional() }), execute() {}',
    );
    const { app } = await build({ "tools/a.ts": tool }, { flags: { model: "openai/a" } });
    expect(JSON.parse(app.tools[0].fitted.openai)).toMatchObject({ required: ["a"], additionalProperties: false });
  });
});

test("a tool that a getter makes anew is one tool to every call, so that its setup is not repeated", async () => {
  const source = `import { defineTool } from "toolround";
    export const kit = { get made() { return defineTool({ description: "A.", execute: () => 1 }) } };`;
  const { load } = (await build({ "tools/a.ts": source })).app.tools.find(({ name }) => name === "made");
  expect(new Set([...(await Promise.all([load(), load()])), await load()]).size).toBe(1);
});

test("`import { z }` costs no more than `import * as z`", async () => {
  const source = toolSource('description: "A.", parameters: z.object({}), execute: () => "ran"');
  const narrow = await build({ "tools/a.ts": source });
  const wide = await build({ "tools/a.ts": source.replace("* as z", "{ z }") });
  expect(wide.code.length).toBeLessThan(narrow.code.length * 1.01);
  expect(await run(wide.app, "a")).toBe("ran");
});

test("a tool may import text, WebAssembly and Cloudflare's modules", async () => {
  const { app } = await build({
    "tools/lib/empty.wasm": new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]),
    "tools/lib/note.md": "Note",
    "tools/a.ts": `import wasm from "./lib/empty.wasm"; import note from "./lib/note.md";
      import { RpcTarget } from "cloudflare:workers"; export class Mine extends RpcTarget {}
      ${toolSource('description: "A.", execute: () => [wasm instanceof WebAssembly.Module, note]')}`,
  });
  expect(await run(app, "a")).toEqual([true, "Note"]);
});
