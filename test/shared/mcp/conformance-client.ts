import { startDevServer } from "../../support/dev-server.ts";

// The conformance suite runs this with its server's URL. It has a local Worker call each tool, and leaves forms blank.

const files = { "mcp.json": JSON.stringify({ mcpServers: { suite: { url: process.argv.at(-1) } } }) };
await using server = await startDevServer({ files, args: ["--mcp", "mcp.json"] });

const { items } = await (await server.fetch("/v1/tools?q=suite_")).json();
for (const { name } of items) {
  const { approvals } = await server.say(name, `call ${name} ${name.endsWith("add_numbers") ? '{"a":2,"b":3}' : "{}"}`);
  for (const { id } of approvals) await server.fetch(`/v1/approvals/${id}`, { json: { decision: "approve" } });
  console.log((await (await server.fetch(`/v1/conversations/${name}?wait=60`)).json()).text);
}
