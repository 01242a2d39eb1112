import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { writeApp } from "../../../infra/build/app-module.ts";
import { deployable } from "../../../infra/build/deployable.ts";
import { locate } from "../../../infra/build/location.ts";
import { bundleForNode } from "../../../infra/build/node-bundle.ts";
import { loadProject } from "../../../infra/build/project.ts";
import { writeFiles } from "../../../infra/build/write-files.ts";
import { createProject, toolSource } from "../../support/project.ts";

const tool = (head, result) => `${head}\n${toolSource(`description: "A.", execute: async () => ${result}`)}`;

/** What the tool `a` returns in a fresh process, from a build that is split and minified. */
async function resultOf(files) {
  using folder = createProject(files);
  const project = await loadProject({ ...locate(folder.root), env: {}, flags: {} });
  const { file, plugins } = await writeApp(project, folder.path(".toolround"), { local: false });
  const options = deployable(folder.path("out/app.mjs"), { local: false });
  await writeFiles(folder.path("out"), await bundleForNode(project, { entry: { file }, plugins, ...options }));
  const script = `const { tools } = (await import("./out/app.mjs")).default;
    console.log(JSON.stringify(await (await tools.find(({ name }) => name === "a").load()).execute({})));`;
  return JSON.parse(execFileSync(process.execPath, ["--input-type=module"], { cwd: folder.root, input: script }));
}

test.each(["setup.ts", "setup.cjs"])("%s runs before a later import that another tool shares", async (setup) => {
  const files = {
    "tools/a.ts": tool(`import "./lib/${setup}"; import { client } from "./lib/client.ts";`, "client"),
    "tools/b.ts": tool('import { client } from "./lib/client.ts";', "client"),
    [`tools/lib/${setup}`]: 'globalThis.region = "eu"',
    "tools/lib/client.ts": "export const client = { region: globalThis.region }",
  };
  expect(await resultOf(files)).toEqual({ region: "eu" });
});

test("the config may await a module that shares an import with it", async () => {
  const files = {
    "toolround.config.ts": 'import "./lib/v.ts"; await import("./lib/w.ts"); export default {}',
    "lib/v.ts": "export const v = [Math.PI.toFixed()]; globalThis.v = v",
    "lib/w.ts": 'import { v } from "./v.ts"; globalThis.w = [v]',
    "tools/a.ts": tool("", "globalThis.w"),
  };
  expect(await resultOf(files)).toEqual([["3"]]);
});

test("a path may be computed, in a tool or in a package", async () => {
  const head = `import word from "words"; // Größe 🙂
    const own = async (name) => { const suffix = ".ts"
      import(\`../texts/\${name}.ts\`).catch(() => {})
      return import("../texts/" + name + suffix).then((m) => m.default, (error) => error.message) };`;
  const files = {
    "tools/a.ts": tool(head, `[await own("de"), await own("xx"), word("de.json"), word("fr"), "import('./a/' + b)"]`),
    "texts/de.ts": 'export default "Hallo"',
    "texts/de.test.ts": 'import "absent"',
    "node_modules/words/index.js": 'module.exports = (name) => require("./in/" + name)',
    "node_modules/words/in/de.json": '"Wort"',
    "node_modules/words/in/fr.js": 'module.exports = "mot"',
    "node_modules/words/in/LICENSE": "Not code",
  };
  const missing = "Cannot find module ../texts/xx.ts";
  expect(await resultOf(files)).toEqual(["Hallo", missing, "Wort", "mot", "import('./a/' + b)"]);
});

test("files may start with a byte order mark", async () => {
  const head = '\uFEFFimport data from "./data.json"; import style from "./style.css";';
  const files = {
    "tools/a.ts": tool(head, "[data, style]"),
    "tools/data.json": '\uFEFF{ "size": "groß" }\r\n',
    "tools/style.css": "\uFEFFp {}",
  };
  expect(await resultOf(files)).toEqual([{ size: "groß" }, "p {}"]);
});
