import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { startDevServer } from "../../support/dev-server.ts";
import { configSource, toolSource } from "../../support/project.ts";

/** A 2026-07-28 server that stays up when its input closes. */
const program = `
import { inputRequired, Server } from "${import.meta.resolve("@modelcontextprotocol/server")}";
import { serveStdio } from "${import.meta.resolve("@modelcontextprotocol/server/stdio")}";
setInterval(() => {}, 1000);
const saying = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });
const requestedSchema = { type: "object", properties: { day: { type: "string", default: "Monday" } } };
const tools = {
  pid: () => saying(process.pid),
  crash: () => process.exit(1),
  ask: ({ inputResponses }) => inputResponses
    ? saying(inputResponses.day.content)
    : inputRequired({ inputRequests: { day: inputRequired.elicit({ message: "When?", requestedSchema }) } }),
};
serveStdio(() => {
  const server = new Server({ name: "program", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: "object" } })) }));
  server.setRequestHandler("tools/call", ({ params }, { mcpReq }) => tools[params.name](mcpReq));
  return server;
});`;

test("a program is reached with a secret, started again after a crash, and ended with the command", async () => {
  const mcpServers = { local: { command: process.execPath, args: ["program.mjs"] } };
  await using server = await startDevServer({
    files: {
      "program.mjs": program,
      "toolround.config.ts": configSource(`mcpServers: ${JSON.stringify(mcpServers)}`),
      "tools/address.ts": toolSource(
        `description: "Finds the bridge", execute: (_, { env }) => JSON.parse(env.TOOLROUND_LOCAL_MCP_SERVERS).local.url`,
      ),
    },
  });
  const resultIn = ({ messages }) => messages.findLast(({ role }) => role === "tool");
  const call = async (tool) => resultIn(await server.say(crypto.randomUUID(), `call ${tool} {}`));

  const { text: url } = await call("address");
  expect(new URL(url).hostname).toBe("127.0.0.1");
  expect((await fetch(url, { method: "POST", body: "{}" })).status).toBe(401);

  writeFileSync(server.project.path("program.mjs"), 'console.error("No database."); process.exit(1);');
  const { text, outcome } = await call("local_pid");
  expect([text, outcome]).toEqual([expect.stringContaining("No database."), undefined]);
  writeFileSync(server.project.path("program.mjs"), program);

  const { approvals } = await server.say("ask", "call local_ask {}");
  await server.fetch(`/v1/approvals/${approvals[0].id}`, { json: { decision: "approve" } });
  expect(resultIn(await (await server.fetch("/v1/conversations/ask?wait=60")).json()).text).toBe('{"day":"Monday"}');

  const first = Number((await call("local_pid")).text);
  expect(Number((await call("local_pid")).text)).toBe(first);
  expect((await call("local_crash")).outcome).toBe("unknown");
  const second = Number((await call("local_pid")).text);
  expect(second).not.toBe(first);

  expect(process.kill(second, 0)).toBe(true);
  process.kill(server.group(), "SIGTERM");
  await expect
    .poll(
      () => {
        try {
          return process.kill(second, 0);
        } catch {
          return false;
        }
      },
      { timeout: 30_000 },
    )
    .toBe(false);
});
