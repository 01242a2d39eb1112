import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { serveJson } from "../../support/json-server.ts";
import { checkout, configSource, createProject, toolSource } from "../../support/project.ts";

/** An npm package whose program notes how it was called, and the secrets file that it was given. */
const fakeProgram = (name, program) => ({
  [`node_modules/${name}/package.json`]: JSON.stringify({ name, bin: { [program]: "fake.cjs" } }),
  [`node_modules/${name}/fake.cjs`]: `const fs = require("node:fs");
const args = process.argv.slice(2);
const file = args[args.indexOf("--secrets-file") + 1];
const secrets = args.includes("--secrets-file") ? JSON.parse(fs.readFileSync(file, "utf8")) : undefined;
fs.appendFileSync("calls.jsonl", JSON.stringify({ args, secrets }) + "\\n");
if (args[0] !== "secret") process.exit(Number(process.env.FAKE_EXIT ?? 0));
if (process.env.FAKE_ERROR) console.error(process.env.FAKE_ERROR), process.exit(1);
console.log(JSON.stringify(process.env.FAKE_STORED.split(",").map((name) => ({ name })), null, 2));`,
});

const wranglerToml = readFileSync(join(checkout, "wrangler.toml"), "utf8");
const needed = ["TOOLROUND_API_KEY", "TOOLROUND_SECRET", "ANTHROPIC_API_KEY"];
const [key, secret] = ["key$HOME".padEnd(32, "-"), "link secret".padEnd(32, "-")];
const secretsFile = `\uFEFFTOOLROUND_API_KEY=${key}\r\nTOOLROUND_SECRET="${secret}"\r\n# A note\r\nANTHROPIC_API_KEY=sk-private\r\n`;
const secrets = { TOOLROUND_API_KEY: key, TOOLROUND_SECRET: secret, ANTHROPIC_API_KEY: "sk-private" };

function shop(files = {}) {
  const project = createProject({
    "package.json": JSON.stringify({ name: "@acme/shop" }),
    "wrangler.toml": wranglerToml,
    "toolround.config.ts": configSource(`model: "anthropic/claude-sonnet-5-6"`),
    "tools/refund.ts": toolSource(`description: "Refunds.", parameters: {}, execute: () => "refund code"`),
    "tools/ping.ts": toolSource(`description: "Pings.", parameters: {}, execute: () => "ping code"`),
    "secrets.env": secretsFile,
    ...files,
  });
  onTestFinished(project.remove);
  const read = (...path) => readFileSync(project.path(...path), "utf8");
  return {
    ...project,
    read,
    calls: () =>
      existsSync(project.path("calls.jsonl")) ? read("calls.jsonl").trim().split("\n").map(JSON.parse) : [],
    bundled: (folder) =>
      readdirSync(project.path(".toolround", folder))
        .filter((name) => /\.m?js$/.test(name))
        .map((name) => read(".toolround", folder, name))
        .join("\n"),
  };
}

describe("to Cloudflare", () => {
  const fake = fakeProgram("wrangler", "wrangler");

  test("a first deploy hands wrangler the secrets exactly as written, and leaves no copy", async () => {
    const project = shop(fake);
    const { code, stderr } = await project.run(["deploy", "--secrets", "secrets.env"], {
      env: { FAKE_ERROR: 'Worker "toolround" not found.' },
    });
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    const [, deploy] = project.calls();
    expect(deploy).toMatchObject({ args: expect.arrayContaining(["deploy"]), secrets });
    expect(existsSync(deploy.args.at(-1))).toBe(false);
  });

  test("stored secrets are enough, and wrangler's failure is the command's", async () => {
    const project = shop(fake);
    expect((await project.run(["deploy"], { env: { FAKE_STORED: needed.join(), FAKE_EXIT: "7" } })).code).toBe(7);
  });

  test("it stops before wrangler, naming every missing secret, whatever this machine has", async () => {
    const config = `import { defineConfig } from "toolround";
const notify = Object.assign(() => {}, { variables: ["FINANCE_URL"] });
export default defineConfig({ model: "openai/gpt-6-luna", fallbacks: ["gemini/gemini-3.8-flash"], publicUrl: "https://a.example", approvers: { finance: { notify } } });`;
    const project = shop({
      ...fake,
      "toolround.config.ts": config,
      ".dev.vars": "OPENAI_API_KEY=local\nTOOLROUND_TOOLS__APPROVAL=approve",
    });
    const { code, stderr } = await project.run(["deploy"], { env: { FAKE_STORED: "TOOLROUND_API_KEY" } });
    expect(code).toBe(1);
    expect(stderr.match(/^ {2}\w+$/gm).map((name) => name.trim())).toEqual([
      "TOOLROUND_SECRET",
      "FINANCE_URL",
      "OPENAI_API_KEY",
      "GEMINI_API_KEY",
    ]);
    expect(stderr).toContain("TOOLROUND_TOOLS__APPROVAL is set on this machine only");
    expect(project.calls().map(({ args }) => args[0])).toEqual(["secret"]);
  });

  test("it warns of a local variable that the project's code mentions and the deployment lacks", async () => {
    const project = shop({
      ...fake,
      ".dev.vars": "PAY_KEY=local-value\nSTORED_KEY=a\nUNUSED_KEY=b\nPAY=c",
      ".dev.vars.example": "MAIL_KEY=",
      "tools/lib/pay.ts": "export const keys = (env) => [env.PAY_KEY, env.STORED_KEY];",
      "tools/pay.ts": `import { keys } from "./lib/pay.ts";
        ${toolSource('description: "Pays.", parameters: {}, execute: (_, { env }) => [keys(env), env.MAIL_KEY]')}`,
    });
    const { code, stderr } = await project.run(["deploy"], { env: { FAKE_STORED: `${needed},STORED_KEY` } });
    expect(code).toBe(0);
    expect(stderr.match(/\S+ mentions \w+/g)).toEqual([
      "tools/pay.ts mentions MAIL_KEY",
      "tools/lib/pay.ts mentions PAY_KEY",
    ]);
    expect(stderr).not.toContain("local-value");
  });

  test("an e-mail notifier needs its binding, or no approver would hear of anything", async () => {
    const config = `import { defineConfig, notifiers } from "toolround";
const notify = notifiers.email({ from: "shop@example.com", to: "ann@example.com" });
export default defineConfig({ publicUrl: "https://shop.example.com", approvers: { ann: { notify } } });`;
    const project = shop({ ...fake, "toolround.config.ts": config });
    const deploy = () => project.run(["deploy"], { env: { FAKE_STORED: needed.join() } });
    expect(await deploy()).toMatchObject({ code: 1, stderr: expect.stringContaining("[[send_email]]") });
    project.write({ "wrangler.toml": `${wranglerToml}\n[[send_email]]\nname = "EMAIL"\n` });
    expect((await deploy()).code).toBe(0);
    expect(project.calls().map(({ args }) => args[0])).toEqual(["secret", "secret", "deploy"]);
  });

  test("a setting cannot be a secret, which no later build could read", async () => {
    const project = shop({ ...fake, "model.env": "TOOLROUND_MODEL=anthropic/claude-opus-5-6" });
    const given = await project.run(["deploy", "--secrets", "model.env"], { env: { FAKE_STORED: needed.join() } });
    const stored = await project.run(["deploy"], { env: { FAKE_STORED: `${needed},TOOLROUND_MODEL` } });
    for (const { stderr } of [given, stored]) expect(stderr).toContain("TOOLROUND_MODEL is a setting, not a secret");
    expect(project.calls().map(({ args }) => args[0])).toEqual(["secret", "secret"]);
  });

  test.each(["TOOLROUND_API_KEY", "TOOLROUND_SECRET", "TOOLROUND_SECRET_PREVIOUS"])(
    "a short %s stops it",
    async (name) => {
      const project = shop({ ...fake, "short.env": `${name}="${"sk-private".padEnd(31, "-")} "` });
      const { code, stderr } = await project.run(["deploy", "--secrets", "short.env"], {
        env: { FAKE_STORED: needed.join() },
      });
      expect([code, project.calls()]).toEqual([1, []]);
      expect(stderr).toContain(`${name} needs at least 32 characters`);
      expect(stderr).not.toContain("sk-private");
    },
  );

  test("an account that cannot be asked stops it", async () => {
    const project = shop(fake);
    const { code, stderr } = await project.run(["deploy", "--secrets", "secrets.env"], {
      env: { FAKE_ERROR: "Not logged in." },
    });
    expect([code, project.calls().length]).toEqual([1, 1]);
    expect(stderr).toContain("Not logged in.");
  });

  test("a dry run through the real wrangler keeps the flags, and has none of AWS's code", async () => {
    const command = JSON.stringify(`"${process.execPath}" "${join(checkout, "infra/cli/main.ts")}" build`);
    const project = shop({
      "wrangler.toml": wranglerToml.replace(/^command = .*/m, `command = ${command}`).replace(/^watch_dir.*/m, ""),
    });
    const { code, stdout, stderr } = await project.run(["deploy", "--dry-run", "--rejected-tools", "refund"]);
    expect(code, stderr).toBe(0);
    expect(stdout).toContain("--dry-run: exiting now");
    expect(stderr).toContain("TOOLROUND_SECRET");
    expect(project.bundled("worker")).toContain("ping code");
    expect(project.bundled("worker")).not.toMatch(/refund code|DynamoDB|awslambda/);
  });
});

describe("to AWS", () => {
  const fake = fakeProgram("aws-cdk", "cdk");

  async function fakeSsm() {
    const stored = {};
    const [operations, regions] = [[], new Set()];
    const server = await serveJson(({ headers, body }, response) => {
      operations.push(headers["x-amz-target"]);
      regions.add(headers.authorization.split("/")[2]);
      if (body.Name) stored[body.Name] = body;
      response.end(JSON.stringify({ Parameters: Object.values(stored) }));
    });
    onTestFinished(server.close);
    return { stored, operations, regions, env: { AWS_ENDPOINT_URL: server.url } };
  }

  test("it stores the secrets in SSM, keeps them out of the stack, and hands over to the CDK", async () => {
    const [project, { stored, env }] = [shop(fake), await fakeSsm()];
    const refused = await project.run(["deploy", "--platform", "aws"], { env });
    expect([refused.code, project.calls()]).toEqual([1, []]);

    const { code, stderr } = await project.run(["deploy", "--platform", "aws", "--secrets", "secrets.env"], { env });
    expect(code, stderr).toBe(0);
    for (const [name, Value] of Object.entries(secrets)) {
      expect(stored[`/toolround/toolround-acme-shop/${name}`]).toMatchObject({ Value, Type: "SecureString" });
    }
    expect(project.calls()).toEqual([{ args: ["deploy", "--app", project.path(".toolround/cdk.out")] }]);
    expect(
      project.read(".toolround/cdk.out/toolround-acme-shop.template.json") + project.bundled("lambda"),
    ).not.toContain("sk-private");
  });

  test("the secrets go to the region that the CDK deploys to, and not the profile's", async () => {
    const project = shop({ ...fake, "aws-config": "[default]\nregion = us-west-2\n" });
    const { regions, env } = await fakeSsm();
    const account = { AWS_REGION: undefined, AWS_DEFAULT_REGION: "eu-west-1", AWS_CONFIG_FILE: "aws-config" };
    await project.run(["deploy", "--platform", "aws", "--secrets", "secrets.env"], { env: { ...env, ...account } });
    expect([...regions]).toEqual(["eu-west-1"]);
  });

  test("the address of an e-mail notifier is permitted", async () => {
    const config = `import { defineConfig, notifiers } from "toolround";
const notify = notifiers.email({ from: "Shop <shop@example.com>", to: "ann@example.com" });
export default defineConfig({ publicUrl: "https://shop.example.com", approvers: { ann: { notify } } });`;
    const project = shop({ "toolround.config.ts": config });
    const { code, stderr } = await project.run(["deploy", "--platform", "aws", "--dry-run", "--stack", "Shop"]);
    expect(code, stderr).toBe(0);
    const template = JSON.parse(project.read(".toolround/cdk.out/Shop.template.json"));
    expect(JSON.stringify(template)).toContain('"ses:FromAddress":["shop@example.com"]');
  });

  test("an app that is mounted in a Worker is refused, since it would lose its host's sign-in", async () => {
    const project = shop({ "toolround.config.ts": configSource(`entry: { file: "./main.ts" }`), "main.ts": "" });
    const { code, stderr } = await project.run(["deploy", "--platform", "aws", "--dry-run"]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("`entry` is for Cloudflare Workers")]);
  });

  test("a dry run asks nobody, grants the configured Bedrock models, and has none of Cloudflare's code", async () => {
    const project = shop({
      ...fake,
      "toolround.config.ts": configSource(
        `model: "bedrock/us.anthropic.claude-sonnet-5-5", models: { "bedrock/meta.llama3.1-70b": {} }`,
      ),
    });
    const { operations, env } = await fakeSsm();
    const { code, stderr } = await project.run(["deploy", "--platform", "aws", "--dry-run", "--stack", "Shop"], {
      env,
    });
    expect([code, operations, project.calls()], stderr).toEqual([0, [], []]);
    expect(stderr).not.toContain("AWS_ACCESS_KEY_ID");
    for (const model of ["inference-profile/us.anthropic.claude-sonnet-5-5", "foundation-model/meta.llama3.1-70b"])
      expect(project.read(".toolround/cdk.out/Shop.template.json")).toContain(model);
    expect(project.bundled("lambda")).toContain("DynamoDB");
    expect(project.bundled("lambda")).not.toMatch(/setAlarm|DurableObject/);
  });
});

test.each([
  [["--platform", "azure"], "--platform must be cloudflare or aws"],
  [["--stack", "shop"], "--stack needs --platform aws"],
  [["--platform", "aws", "--stack", "my shop"], "--stack must start with a letter"],
  [["--secrets", "absent.env"], "absent.env"],
  [["--secrets", "blank.env"], "TOOLROUND_SECRET has no value"],
  [["--secrets", "secrets.json"], "must hold NAME=value lines"],
])("%j is refused", async (args, message) => {
  const project = shop({
    "blank.env": "TOOLROUND_SECRET=\n",
    "secrets.json": '{ "TOOLROUND_SECRET": "sk-private==" }',
  });
  const { code, stderr } = await project.run(["deploy", "--dry-run", ...args]);
  expect(code).not.toBe(0);
  expect(stderr).toContain(message);
  expect(stderr).not.toContain("sk-private");
});
