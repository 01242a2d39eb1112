import { execFile } from "node:child_process";
import { createRequire } from "node:module";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { apiKey, startDevServer } from "../../support/dev-server.ts";
import { serveFetch } from "../../support/mcp-servers.ts";
import { configSource, toolSource } from "../../support/project.ts";

const suite = createRequire(import.meta.url).resolve("@modelcontextprotocol/conformance/dist/index.js");

async function expectToPass(...args) {
  const output = await new Promise((resolve) =>
    execFile(process.execPath, [suite, ...args], { cwd: import.meta.dirname }, (_, stdout, stderr) =>
      resolve(stdout + stderr),
    ),
  );
  expect(output).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed/);
}

const file = (type) => `attachment(new Uint8Array([65]), { type: "${type}" })`;
const tools = {
  test_simple_text: `execute: () => "Text"`,
  test_image_content: `execute: () => ${file("image/png")}`,
  test_audio_content: `execute: () => ${file("audio/wav")}`,
  test_embedded_resource: `execute: () => ${file("text/plain")}`,
  test_multiple_content_types: `execute: () => ["Text", ${file("image/png")}, ${file("text/plain")}]`,
  test_error_handling: `execute() { throw new Error("Broken"); }`,
  test_tool_with_progress: `async execute(_, context) {
    for (const progress of [0, 50, 100]) {
      context.progress({ progress, total: 100 });
      await new Promise((resolve) => setTimeout(resolve, 700));
    }
    return "Done";
  }`,
  json_schema_2020_12_tool: `execute() {}, parameters: ${JSON.stringify({
    $schema: "https://json-schema.org/draft/2020-12/schema",
    type: "object",
    $defs: { address: { type: "object" } },
    properties: { address: { $ref: "#/$defs/address" } },
    additionalProperties: false,
  })}`,
};

describe("as a server", () => {
  let server: Awaited<ReturnType<typeof startDevServer>>;
  let door: Awaited<ReturnType<typeof serveFetch>>;

  beforeAll(async () => {
    // The suite cannot send a key, so it comes through a door that adds one.
    door = await serveFetch(async (request) => {
      const headers = { ...Object.fromEntries(request.headers), authorization: `Bearer ${apiKey}` };
      return fetch(`${server.url}/mcp`, { method: request.method, headers, body: (await request.text()) || undefined });
    });
    const sources = Object.entries(tools).map(([name, fields]) => [
      `tools/${name}.ts`,
      toolSource(`description: "For the suite", ${fields}`),
    ]);
    const config = configSource(`mcp: true, cors: { origins: ["${new URL(door.url).origin}"] }`);
    server = await startDevServer({ files: { ...Object.fromEntries(sources), "toolround.config.ts": config } });
  });
  afterAll(async () => {
    door.close();
    await server.stop();
  });

  test.each([
    "server-initialize",
    "ping",
    "tools-list",
    "tools-call-simple-text",
    "tools-call-image",
    "tools-call-audio",
    "tools-call-embedded-resource",
    "tools-call-mixed-content",
    "tools-call-error",
    "tools-call-with-progress",
    "json-schema-2020-12",
    "dns-rebinding-protection",
  ])("passes %s", (scenario) => expectToPass("server", "--url", door.url, "--scenario", scenario));
});

describe("as a client", () => {
  const command = `"${process.execPath}" conformance-client.ts`;

  test.each(["initialize", "tools_call", "elicitation-sep1034-client-defaults"])("passes %s", (scenario) =>
    expectToPass("client", "--command", command, "--scenario", scenario, "--timeout", "120000"),
  );
});
