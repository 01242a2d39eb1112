import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { checkout, createProject } from "../../support/project.ts";
import { inTerminal } from "../../support/terminal.ts";

const read = (project, path) => readFileSync(project.path(path), "utf8");

test("the minimal project does what its next steps say, with no key", async () => {
  using project = createProject();
  const { code, stdout } = await project.run(["init", "My Café"]);
  expect(code).toBe(0);
  expect(stdout).toContain('cd "My Café"\n  npm install\n');
  const cwd = project.path("My Café");
  expect(readdirSync(cwd).sort()).toEqual(
    ".dev.vars.example .gitignore README.md package.json toolround.config.ts tools tsconfig.json wrangler.toml".split(
      " ",
    ),
  );
  expect(read(project, "My Café/wrangler.toml")).toContain('name = "my-cafe"');
  const { dependencies } = JSON.parse(read(project, "My Café/package.json"));
  expect(dependencies).toEqual({ toolround: `file:${resolve(checkout)}`, zod: expect.stringMatching(/^\^4/) });

  const [add, clear] = [...stdout.matchAll(/npx toolround (["'])(.*)\1/g)].map((match) => match[2]);
  const { sees, type } = inTerminal(["--chat", add], { cwd, env: { AWS_ACCESS_KEY_ID: "" } });
  expect(await sees("\n> ")).toContain('returned: ["buy milk"]');
  type(`${clear}\r`);
  await sees("[y/N] ");
  type("y\rcall list_todos\r");
  await sees("list_todos returned: []");
});

test("keeps every file that is there, and says what they lack", async () => {
  const files = {
    "package.json": '\uFEFF{ "dependencies": { "zod": "4" } }',
    ".gitignore": "node_modules\n",
    "toolround.config.js": "export default {};",
    "wrangler.jsonc": "{}",
    "tools/payments.ts": "// mine",
  };
  using project = createProject(files);
  const { code, stdout, stderr } = await project.run(["init", "--template", "support"]);
  expect(code).toBe(0);
  for (const [path, text] of Object.entries(files)) {
    expect(read(project, path)).toBe(text);
    expect(stdout).toContain(`kept     ${path}`);
  }
  expect(["toolround.config.ts", "wrangler.toml"].filter((path) => existsSync(project.path(path)))).toEqual([]);
  expect(stdout).toMatch(/npm install "stripe@\^[\d.]+" \S*toolround@file:.*[^"]*\n/);
  expect(stdout).not.toContain("zod@");
  expect(stderr).toContain("Add .dev.vars");
});

test("depends on toolround as it was installed", () => {
  using host = createProject();
  for (const part of ["package.json", "shared", "infra"])
    cpSync(join(checkout, part), host.path("node_modules/toolround", part), { recursive: true });
  symlinkSync(join(checkout, "node_modules"), host.path("node_modules/toolround/node_modules"), "junction");
  // Node does not strip types below node_modules by itself.
  host.write({
    "strip.mjs": `import { readFileSync } from "node:fs";
      import { registerHooks, stripTypeScriptTypes } from "node:module";
      registerHooks({ load: (url, context, next) => url.endsWith(".ts")
        ? { format: "module", shortCircuit: true, source: stripTypeScriptTypes(readFileSync(new URL(url), "utf8")) }
        : next(url, context) });`,
  });
  const sources = [
    ["^0.1.0", "^0.1.0"],
    ["github:acme/toolround#v1", "github:acme/toolround#v1"],
    ["https://example.com/toolround.tgz", "https://example.com/toolround.tgz"],
    ["file:packs/toolround.tgz", `file:${host.path("packs/toolround.tgz")}`],
  ];
  for (const [i, [declared, written]] of sources.entries()) {
    host.write({ "package.json": JSON.stringify({ dependencies: { toolround: declared } }) });
    const args = ["--import", "./strip.mjs", "node_modules/toolround/infra/cli/main.ts", "init", `app${i}`];
    const { status, stderr } = spawnSync(process.execPath, args, { cwd: host.root, encoding: "utf8" });
    expect(status, stderr).toBe(0);
    expect(JSON.parse(read(host, `app${i}/package.json`)).dependencies.toolround).toBe(written);
  }
});

test("a mistyped template writes nothing", async () => {
  using project = createProject();
  const { code, stderr } = await project.run(["init", "--template", "suport"]);
  expect(stderr).toContain('Did you mean "support"?');
  expect([code, readdirSync(project.root)]).toEqual([2, []]);
});
