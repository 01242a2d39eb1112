import type { Transport } from "@modelcontextprotocol/client";
import { createClient, hangUp, httpTransport } from "../../shared/mcp/client/connection.ts";
import { credentialHider } from "../../shared/mcp/client/credentials.ts";
import { endpointOf } from "../../shared/mcp/client/endpoint.ts";
import { reasonOf } from "../../shared/mcp/client/failure.ts";
import type { McpServerConfig } from "../../shared/mcp/config.ts";
import { fingerprintOf, type Pin, type PinnedTool } from "./lock-file.ts";
import { launchOf, type Surroundings, stdioTransport } from "./stdio.ts";

/** A program may have to be downloaded first. */
const patience = { http: 20_000, stdio: 120_000, stdioProbe: 10_000 };

/** Asks a server which revision it speaks and which tools it has. Its errors complete a sentence, and hold no credential. */
export async function fetchPin(config: McpServerConfig, around: Surroundings): Promise<Pin> {
  const endpoint = config.command === undefined ? endpointOf(config, around.env) : undefined;
  const { transport, lastWords }: { transport: Transport; lastWords?(): string } = endpoint
    ? { transport: httpTransport(endpoint) }
    : stdioTransport(launchOf(config, around));
  const timeout = endpoint ? patience.http : patience.stdio;
  const client = createClient({ mode: "auto", probe: { timeoutMs: endpoint ? timeout : patience.stdioProbe } });
  const hide = credentialHider(config, around.env);
  try {
    await client.connect(transport, { timeout });
    const { tools } = await client.listTools(undefined, { timeout });
    // A tool that runs only as a task cannot be called.
    const callable = tools.filter(({ execution }) => execution?.taskSupport !== "required");
    const byName = new Map<string, PinnedTool>(
      callable.map(({ name, title, description, inputSchema }) => [
        name,
        { name, description: description?.trim() || title || name, inputSchema },
      ]),
    );
    const sorted = [...byName.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
    return {
      fingerprint: fingerprintOf(config, around),
      protocolVersion: client.getNegotiatedProtocolVersion() ?? "",
      tools: JSON.parse(JSON.stringify(sorted), (_, value) => (typeof value === "string" ? hide(value) : value)),
    };
  } catch (error) {
    throw new Error(hide(reasonOf(error, endpoint) + (lastWords?.() ?? "")));
  } finally {
    await hangUp(client);
  }
}
