import { readFileSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import { checkout, configSource, createProject, runCli, toolSource } from "../../support/project.ts";

const project = createProject({
  "tools/weather.ts": `console.log("noise"); setInterval(() => {}, 1000);
    ${toolSource(`description: "Get the \\x1b[2Jweather.", execute() {},
      parameters: { city: parameter("The city"), unit: parameter("Unit", { enum: ["c", "f"], default: "c" }) }`)}`,
  "tools/clock.ts": toolSource('description: "Tell the time.", execute() {}'),
  "else where/refund.js": toolSource('description: "Refund.", parameters: z.object({}), execute() {}'),
  "else where/other.config.ts": configSource('tools: { paths: "./refund.js" }'),
});
afterAll(project.remove);

async function listed(args, options?) {
  const { stdout, stderr, code } = await project.run(["--list-tools", "--json", ...args], options);
  expect(code, stderr).toBe(0);
  // Every project has the crew tools.
  return JSON.parse(stdout).filter(({ source }) => source !== "crew");
}
const names = async (args, options?) => (await listed(args, options)).map(({ name }) => name);

describe("--list-tools", () => {
  test("prints JSON, whatever a tool prints or leaves running", async () => {
    expect((await listed([]))[0]).toEqual({
      name: "clock",
      description: "Tell the time.",
      parameters: { type: "object", properties: {} },
      source: "tools/clock.ts",
    });
  });

  test("prints Markdown into a pipe, grouped by source and free of control codes", async () => {
    expect((await project.run(["--list-tools", "--at", "WEATH"])).stdout).toBe(`## tools/weather.ts

### weather

Get the [2Jweather.

- \`city\` (string): The city
- \`unit\` ("c" | "f", optional): Unit
`);
  });

  test("takes repeated flags, comma lists and ~", async () => {
    const args = [
      "--tools",
      "~/else where/refund.js,tools/clock.ts",
      "--tools=tools",
      "--rt",
      "clock",
      "--rq",
      "toolround/tools/calculator",
    ];
    expect(await names(args, { env: { HOME: project.root } })).toEqual(["calculator", "refund", "weather"]);
  });

  test("reads a config's paths from its own folder", async () => {
    expect(await names(["--config", project.path("else where/other.config.ts")], { cwd: checkout })).toEqual([
      "refund",
    ]);
  });

  test("takes variables from the environment, then .dev.vars, then wrangler's config", async () => {
    using own = createProject({
      "wrangler.toml": `[vars]\nTOOLROUND_TOOLS__PATHS = ${JSON.stringify(project.path("tools"))}\nTOOLROUND_TOOLS__ALLOWED = "nothing"`,
      ".dev.vars": '\uFEFFTOOLROUND_TOOLS__ALLOWED="clock"\r\n',
    });
    expect(await names([], { cwd: own.root })).toEqual(["clock"]);
    expect(await names([], { cwd: own.root, env: { TOOLROUND_TOOLS__ALLOWED: "weather" } })).toEqual(["weather"]);
  });

  test("warns of a term that matches nothing", async () => {
    expect((await project.run(["--list-tools", "--rt", "wether"])).stderr).toContain(
      'warning: "wether" in the rejected tools',
    );
  });

  test("loads no compiler for a project that infers nothing", async () => {
    const hook = `require("node:module").registerHooks({ resolve(name, context, next) {
      if (name === "ts-morph") throw new Error("compiler loaded");
      return next(name, context);
    } });`;
    using own = createProject({ "hook.cjs": hook, "a.ts": toolSource('description: "A.", execute: ({ a }) => a') });
    const env = { NODE_OPTIONS: `--require ${JSON.stringify(own.path("hook.cjs"))}` };
    expect(await names([], { env })).toEqual(["clock", "weather"]);
    expect((await own.run(["--list-tools", "--tools", "a.ts"], { env })).stderr).toContain("compiler loaded");
  });
});

test.each([
  [["--help"], 0, /Commands:\n {2}"PROMPT" .*\n {2}dev .*--url URL/s],
  [["help", "init"], 0, /--template NAME/],
  [["dev", "-h"], 0, /--port N/],
  [["--version"], 0, new RegExp(`^${JSON.parse(readFileSync(`${checkout}/package.json`, "utf8")).version}\n$`)],
  [["--list-tools", "--jsno"], 2, /Unknown flag --jsno. Did you mean "--json"\?/],
  [["--list-tools", "--tools", "--json"], 2, /--tools needs a value/],
  [["build", "--tool-approval", "yes"], 2, /ask, approve or deny/],
  [["dev", "--port", "http"], 2, /port must be a number/],
  [["dev", "--inspect", "0", "--platform", "aws"], 2, /--inspect is for/],
  [["--config", "gone.ts", "build"], 1, /^error: The config file .*gone.ts does not exist.\n$/],
])("%j exits with %i", async (args, expected, message) => {
  const { code, stdout, stderr } = await runCli(args, { cwd: project.root });
  expect(code).toBe(expected);
  expect(code === 0 ? stdout : stderr).toMatch(message);
});
