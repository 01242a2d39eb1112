import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { configSource, createProject, toolSource } from "../../support/project.ts";

const builtFiles = (project, ending) =>
  readdirSync(project.path(".toolround/worker"))
    .filter((name) => name.endsWith(ending))
    .map((name) => readFileSync(project.path(".toolround/worker", name), "utf8"));
const workerOf = (project) => builtFiles(project, ".js").join("\n");

test("a deployment holds nothing local: no stand-in model, secret or setting from .dev.vars", async () => {
  using project = createProject({
    ".dev.vars": "TOOLROUND_MODEL=offline/rules\nTOOLROUND_SECRET=local-secret\nANTHROPIC_API_KEY=local-key",
  });
  expect(await project.run(["build"])).toMatchObject({ code: 0, stderr: "" });
  const sources = builtFiles(project, ".map").flatMap((map) => JSON.parse(map).sources);
  const including = (pattern) => sources.filter((source) => pattern.test(source));
  expect(including(/providers\/anthropic\/index/)).toHaveLength(1);
  expect(including(/providers\/(offline|openai|bedrock|gemini)\/|@aws-sdk|thesaurus|\/infra\//)).toEqual([]);
  expect(workerOf(project).match(/local-(secret|key)/)).toBeNull();
});

test("1,000 tool files build, and a second build leaves nothing of the first", async () => {
  const files = Array.from({ length: 1000 }, (_, i) => [
    `tools/tool_${i}.ts`,
    toolSource(`description: "Tool ${i}.", execute: ({ n }: { n: number }) => "result ${i}:" + n`),
  ]);
  using project = createProject(Object.fromEntries(files));
  expect((await project.run(["build"])).stdout).toMatch(/100\d tools/);
  expect(workerOf(project).includes("result 999:")).toBe(true);
  await project.run(["build", "--tools", "tools/tool_1.ts"]);
  expect(builtFiles(project, ".bin")).toHaveLength(2);
  expect(builtFiles(project, "").filter((text) => text.includes("result 999:"))).toHaveLength(0);
});

test("a project builds in a folder whose name a URL would escape", async () => {
  using project = createProject({ "C# größe/toolround.config.ts": configSource("") });
  const args = ["build", "--config", "C# größe/toolround.config.ts", "--out", "C# größe/out"];
  expect(await project.run(args)).toMatchObject({ code: 0, stderr: "" });
});

test.each([
  ["nothing", {}, []],
  [
    "JWTs",
    { "toolround.config.ts": configSource('auth: { jwt: { issuer: "i", audience: "a", secretEnv: "S" } }') },
    ["jose"],
  ],
  [
    "Anthropic's SDK itself",
    {
      "tools/own.ts": toolSource(
        'description: "Own.", parameters: {}, execute: async () => (await import("@anthropic-ai/sdk")).default.name',
      ),
    },
    ["@opentelemetry"],
  ],
])("a project that uses %s gets only the libraries that it can reach", async (_, files, expected) => {
  using project = createProject(files);
  expect(await project.run(["build"])).toMatchObject({ code: 0 });
  const sources = builtFiles(project, ".map").flatMap((map) => JSON.parse(map).sources);
  const holds = (name) => sources.some((source) => source.includes(`node_modules/${name}/`));
  expect(["jose", "@opentelemetry", "mime"].filter(holds)).toEqual(expected);
});
