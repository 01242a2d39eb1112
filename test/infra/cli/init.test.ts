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
  expect(read(project, "My Café/README.md")).toMatch(/^# my-cafe\n.*\.\n\n## Deploy\n/s);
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

test("keeps every file that is there", async () => {
  const files = { "toolround.config.js": "export default {};", "wrangler.jsonc": "{}", "tools/payments.ts": "// mine" };
  using project = createProject(files);
  const { code, stdout } = await project.run(["init", "--template", "support"]);
  expect(code).toBe(0);
  for (const [path, text] of Object.entries(files)) {
    expect(read(project, path)).toBe(text);
    expect(stdout).toMatch(new RegExp(`kept +${path}`));
  }
  expect(["toolround.config.ts", "wrangler.toml"].filter((path) => existsSync(project.path(path)))).toEqual([]);
});

test("adds what package.json and .gitignore lack, once, and changes nothing that they have", async () => {
  const own = { type: "commonjs", scripts: { deploy: "make" }, devDependencies: { zod: "4", typescript: "5" } };
  using project = createProject({
    "package.json": `\uFEFF${JSON.stringify(own, null, "\t")}`,
    ".gitignore": "/node_modules\r\n.dev.vars",
  });
  expect((await project.run(["init", "--template", "support"])).stdout).toContain("extended  package.json");
  const text = expect.any(String);
  expect(read(project, "package.json")).toMatch(/^\{\n\t"type"/);
  expect(JSON.parse(read(project, "package.json"))).toEqual({
    type: "commonjs",
    scripts: { deploy: "make", start: "toolround dev", typecheck: "tsc" },
    dependencies: { stripe: text, toolround: text },
    devDependencies: { zod: "4", typescript: "5", "@types/node": text, wrangler: text },
  });
  expect(read(project, ".gitignore")).toBe(
    "/node_modules\r\n.dev.vars\ncdk.out/\n.toolround/\n.wrangler/\n.prod.vars\n",
  );
  expect((await project.run(["init", "--template", "support"])).stdout).not.toMatch(/created|extended/);
});

test("does not take `npm start` from a server.js", async () => {
  using project = createProject({ "package.json": "{}", "server.js": "" });
  await project.run(["init"]);
  expect(Object.keys(JSON.parse(read(project, "package.json")).scripts)).toEqual(["deploy", "typecheck"]);
});

test("a broken package.json stops it before anything is written", async () => {
  using project = createProject({ "package.json": "{ oops" });
  const { code, stderr } = await project.run(["init"]);
  expect(stderr).toContain("package.json cannot be read");
  expect([code, readdirSync(project.root)]).toEqual([1, ["package.json"]]);
});

test("a new project's wrangler.toml differs from the checkout's only in its name and its build", () => {
  const shared = (path) =>
    readFileSync(join(checkout, path), "utf8")
      .replace(/^name = .*\n/, "")
      .replace(/^\[build]\n(.+\n)+/m, "");
  expect(shared("infra/templates/common/wrangler.toml")).toBe(shared("wrangler.toml"));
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
