import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { choosePort } from "../../../infra/cli/port.ts";
import { apiKey, startDevServer } from "../../support/dev-server.ts";
import { checkout, cleanEnvironment, cliPath, configSource, createProject, toolSource } from "../../support/project.ts";
import { anthropic } from "../../support/stand-ins/anthropic.ts";
import { startStandIn } from "../../support/stand-ins/stand-in.ts";

const described = (description) => toolSource(`description: "${description}", execute() {}`);

async function descriptions(url, key = apiKey) {
  const response = await fetch(`${url}/v1/tools`, { headers: { authorization: `Bearer ${key}` } });
  if (!response.ok) return response.status;
  return (await response.json()).items.flatMap(({ description, usable, source }) =>
    usable && source !== "crew" ? description : [],
  );
}

/** Sees a change through, however many reloads it takes. */
const eventually = (read) => expect.poll(() => read().catch(String), { timeout: 60_000, interval: 100 });

describe("reloading", () => {
  const elsewhere = createProject({
    "my tools/a.ts": `import { words } from "../lib/words.ts";\n${toolSource("description: words, execute() {}")}`,
    "lib/words.ts": 'export const words = "First";',
  });
  let server: Awaited<ReturnType<typeof startDevServer>>;
  const served = () => eventually(() => descriptions(server.url));
  beforeAll(async () => {
    server = await startDevServer({ args: ["--tools", elsewhere.path("my tools")] });
  });
  afterAll(async () => {
    await server.stop();
    elsewhere.remove();
  });

  test("follows an import anywhere on disk, saved as editors do", async () => {
    await served().toEqual(["First"]);
    elsewhere.write({ "lib/words.tmp": 'export const words = "Second";' });
    renameSync(elsewhere.path("lib/words.tmp"), elsewhere.path("lib/words.ts"));
    await served().toEqual(["Second"]);
  });

  test("answers 503 while the build fails, and keeps conversations", async () => {
    const { text } = await server.say("kept", "Hello");
    elsewhere.write({ "my tools/b.ts": 'export { default } from "../lib/later.ts";' });
    await served().toBe(503);
    await server.waitFor(/b\.ts:1:\d+: Could not resolve/);
    elsewhere.write({ "lib/later.ts": described("Later") });
    await served().toContain("Later");
    expect(await (await server.fetch("/v1/conversations/kept")).json()).toMatchObject({ text });
  });

  test("notices the cure for a data file that is missing, or not UTF-8", async () => {
    const from = server.output().length;
    elsewhere.write({ "lib/words.ts": 'export { default as words } from "./words.md";' });
    await server.waitFor(/Could not resolve "\.\/words\.md"/, from);
    elsewhere.write({ "lib/words.md": Buffer.from("Größe", "latin1") });
    await server.waitFor(/words\.md is not UTF-8/, from);
    elsewhere.write({ "lib/words.md": "Größe" });
    await served().toContain("Größe");
  });

  test("notices a deleted tool and a new config", async () => {
    rmSync(elsewhere.path("my tools/b.ts"));
    await served().not.toContain("Later");
    server.project.write({ "toolround.config.ts": configSource("tools: { allowed: [] }") });
    await served().toEqual([]);
  });
});

test.each(["cloudflare", "aws"])("on %s, a stack trace names the lines of the source", async (platform) => {
  const files = {
    "tools/boom.ts": `import { fail } from "./lib/fail.ts";\n${toolSource('description: "A.", parameters: {}, execute: () => fail()')}`,
    "tools/lib/fail.ts": 'type Unused = 1;\n\nexport function fail() {\n  throw new Error("Boom");\n}',
  };
  await using server = await startDevServer({ files, args: ["--platform", platform] });
  await server.say("c", "call boom");
  const [line] = await server.waitFor(/\{.*"tool_failed".*\n/);
  const [, first, second] = JSON.parse(line).error.split("\n");
  expect(first).toContain(`fail (${server.project.path("tools/lib/fail.ts")}:4:`);
  expect(second).toContain(`${server.project.path("tools/boom.ts")}:4:`);
});

test("a first run makes its secrets, prints a request that works, and leaves nothing running", async () => {
  const env = { TOOLROUND_API_KEY: undefined, TOOLROUND_SECRET: undefined };
  await using server = await startDevServer({ env, args: ["--require", "toolround/tools/calculator"] });
  const [, url, authorization, body] = await server.waitFor(/curl '(\S+)'.*"Authorization: (.*?)".* -d '(.*?)'/s);
  const response = await fetch(url, {
    method: "POST",
    headers: { authorization, "content-type": "application/json" },
    body,
  });
  expect((await response.json()).text).toContain("391");

  const saved = readFileSync(server.project.path(".dev.vars"), "utf8");
  await server.restart();
  expect(readFileSync(server.project.path(".dev.vars"), "utf8")).toBe(saved);
  expect((await server.project.run(["dev", "--port", new URL(url).port])).stderr).toContain("cannot be used");
  expect((await server.project.run(["dev", "--port", "0", "--state", ".state"])).stderr).toContain("another --state");
  expect(await server.stop()).toBe(0);
  await expect(fetch(url)).rejects.toThrow();
});

test("a tool sees wrangler's bindings, and variables in their order", async () => {
  const model = await startStandIn(anthropic);
  onTestFinished(model.close);
  await using server = await startDevServer({
    env: { ...model.env, FIRST: "environment", EMAIL: "me@example.com" },
    files: {
      "wrangler.toml": `name = "mine"
        compatibility_date = "2026-12-08"
        vars = { FIRST = "wrangler", SECOND = "wrangler", THIRD = "wrangler" }
        d1_databases = [{ binding = "DB", database_name = "mine" }]`,
      ".dev.vars": "FIRST=file\nSECOND=file",
      "tools/peek.ts": toolSource(`description: "Peek.", always: true, parameters: {}, execute: async (_, { env }) =>
        [env.FIRST, env.SECOND, env.THIRD, typeof env.EMAIL, await env.DB.prepare("select 6 * 7 as n").first("n")].join()`),
    },
  });
  model.script({ calls: [{ name: "peek" }] }, { text: "Done" });
  expect(JSON.stringify(await server.say("a", "Peek"))).toContain("environment,file,wrangler,undefined,42");
});

test("two configs of one folder are served at once", async () => {
  const config = (name) => configSource(`tools: { allowed: ["=${name}"] }`);
  using project = createProject({
    "a.ts": config("a"),
    "b.ts": config("b"),
    "tools/a.ts": described("A"),
    "tools/b.ts": described("B"),
  });
  await using a = await startDevServer({ cwd: project.root, args: ["--config", "a.ts"] });
  await using b = await startDevServer({ cwd: project.root, args: ["--config", "b.ts"] });
  expect([await descriptions(a.url), await descriptions(b.url)]).toEqual([["A"], ["B"]]);
  await Promise.all([a.stop(), b.stop()]);
  expect(readdirSync(project.path(".toolround"))).toEqual([]);
});

test("plain `wrangler dev` runs the build, reloads, and outlives a failed build", async () => {
  const command = `command = '"${process.execPath}" "${cliPath}" build'`;
  const config = readFileSync(join(checkout, "wrangler.toml"), "utf8").replace(/^command = .*/m, command);
  using project = createProject({ "wrangler.toml": config, "tools/a.ts": described("First") });
  const port = await choosePort("0");
  const args = ["dev", "--ip", "127.0.0.1", "--port", String(port), "--inspector-port", String(await choosePort("0"))];
  const wrangler = spawn(process.execPath, [join(checkout, "node_modules/wrangler/bin/wrangler.js"), ...args], {
    cwd: project.root,
    env: cleanEnvironment(),
    stdio: "ignore",
    detached: true,
  });
  try {
    const key = () => readFileSync(project.path(".dev.vars"), "utf8").match(/TOOLROUND_API_KEY=(.*)/)[1];
    const served = () => eventually(async () => descriptions(`http://127.0.0.1:${port}`, key()));
    await served().toEqual(["First"]);
    project.write({ "tools/a.ts": "export default (" });
    await served().toBe(503);
    project.write({ "tools/a.ts": described("Second") });
    await served().toEqual(["Second"]);
  } finally {
    process.kill(-wrangler.pid, "SIGKILL");
    await once(wrangler, "exit");
  }
});
