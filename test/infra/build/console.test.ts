import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { startDevServer } from "../../support/dev-server.ts";
import { configSource, createProject } from "../../support/project.ts";

test("a deployment has the console only when the config asks, and then as data", async () => {
  using project = createProject();
  async function holders() {
    expect(await project.run(["build", "--model", "anthropic/claude-sonnet-5-6"])).toMatchObject({ code: 0 });
    const folder = project.path(".toolround/worker");
    return readdirSync(folder).filter((name) => readFileSync(`${folder}/${name}`, "utf8").includes("Earlier messages"));
  }
  expect(await holders()).toEqual([]);
  project.write({ "toolround.config.ts": configSource("console: true") });
  expect(await holders()).toEqual([expect.stringMatching(/^part-\w+\.bin$/)]);
});

test("Lambda serves it too, with a policy that admits its script", async () => {
  await using server = await startDevServer({ args: ["--platform", "aws"] });
  const response = await fetch(`${server.url}/console`);
  const [, script] = (await response.text()).match(/<script type="module">(.*)<\/script>/s);
  expect(response.headers.get("content-security-policy")).toContain(
    createHash("sha256").update(script).digest("base64"),
  );
});

test("`console: false` leaves it out of a local server", async () => {
  await using server = await startDevServer({ files: { "toolround.config.ts": configSource("console: false") } });
  const response = await fetch(`${server.url}/console`);
  expect([response.status, (await response.json()).detail]).toEqual([404, expect.stringContaining("console: true")]);
  expect(server.output()).not.toContain("/console");
});
