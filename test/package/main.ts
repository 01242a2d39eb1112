import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { parseArgs, parseEnv } from "node:util";
import { checkout, cleanEnvironment } from "../support/project.ts";

// A new user's first steps, in an empty folder outside the checkout. It installs from the registry, so `npm test` leaves it out.

const { values } = parseArgs({ options: { git: { type: "boolean" } } });
const scratch = mkdtempSync(join(tmpdir(), "toolround-package-"));
const app = join(scratch, "my app");

// This Node, but none of the checkout's programs.
const path = process.env.PATH.split(":").filter((folder) => !folder.includes("node_modules"));
const env = { ...process.env, ...cleanEnvironment(), PATH: [dirname(process.execPath), ...path].join(":") };
for (const name of Object.keys(env)) if (/^(npm_|TOOLROUND_)|_API_KEY$/.test(name)) delete env[name];

function run(cwd, program, ...args) {
  console.log(`$ ${program} ${args.join(" ")}`);
  return execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

function pack() {
  const tarball = join(scratch, run(checkout, "npm", "pack", "--silent", "--pack-destination", scratch).trim());
  run(checkout, join(checkout, "node_modules/.bin/publint"), "--strict", tarball);
  return tarball;
}

const usesEveryEntry = `import { defineTool } from "toolround";
import { createClient } from "toolround/client";
import { call, createTestApp } from "toolround/testing";
import calculator from "toolround/tools/calculator";

// @ts-expect-error Were the types unresolved, this would pass.
defineTool({ description: 1, execute() {} });
const app = createTestApp({ tools: { calculator }, model: [call("calculator", { expression: "6 * 7" }), "Done."] });
console.log(typeof createClient, (await app.send("Go")).messages[2]?.text);
`;

async function approveOneCall(url) {
  const { TOOLROUND_API_KEY } = parseEnv(readFileSync(join(app, ".dev.vars"), "utf8"));
  const headers = { authorization: `Bearer ${TOOLROUND_API_KEY}`, "content-type": "application/json" };
  const body = JSON.stringify({ text: "call clear_todos" });
  const paused = await (
    await fetch(`${url}/v1/conversations/c/messages?wait=60`, { method: "POST", headers, body })
  ).json();
  assert.equal(paused.status, "waiting", JSON.stringify(paused));
  const page = await fetch(paused.approvals[0].url, {
    method: "POST",
    body: new URLSearchParams({ decision: "approve" }),
  });
  assert.equal(page.status, 200);
  const done = await (await fetch(`${url}/v1/conversations/c?wait=60`, { headers })).json();
  assert.deepEqual([done.status, done.messages.findLast(({ role }) => role === "tool").isError], ["idle", false]);
  assert.equal((await fetch(`${url}/console`)).status, 200);
}

async function serve(visit) {
  console.log("$ npm start");
  const server = spawn("npm", ["start", "--", "--port", "0"], {
    cwd: app,
    env,
    detached: true,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(server, "close");
  try {
    for await (const line of createInterface(server.stdout)) {
      const [, url] = line.match(/ready on (\S+)/) ?? [];
      if (url) return await visit(url);
    }
    assert.fail("The server ended before it was ready.");
  } finally {
    server.stdout.resume();
    if (server.exitCode === null) process.kill(-server.pid, "SIGINT");
    await closed;
  }
}

try {
  const source = values.git ? `git+${pathToFileURL(checkout)}` : pack();
  mkdirSync(app);
  run(app, "npm", "install", "--loglevel=error", source);
  run(app, "npx", "toolround", "init");
  run(app, "npm", "install", "--loglevel=error");

  writeFileSync(join(app, "entries.ts"), usesEveryEntry);
  run(app, "npm", "run", "typecheck");
  writeFileSync(join(app, "entries.mjs"), usesEveryEntry);
  assert.match(run(app, "node", "entries.mjs"), /^function .*42/);

  await serve(approveOneCall);
  run(app, "npx", "wrangler", "deploy", "--dry-run");
  run(
    app,
    "npx",
    "toolround",
    "build",
    "--platform",
    "aws",
    "--require",
    "toolround/tools,toolround/tools/optional/eval_tool",
  );
  console.log("The package installs and works.");
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
