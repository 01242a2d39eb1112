import type { Config } from "../../shared/config/config.ts";
import { withoutPlaceholders } from "../../shared/mcp/client/endpoint.ts";
import type { McpServerConfig } from "../../shared/mcp/config.ts";
import { resolvePath } from "../build/paths.ts";
import type { ProjectInput } from "../build/project.ts";
import { readServersFile } from "./servers-file.ts";

export interface Server {
  name: string;
  config: McpServerConfig;
  /** It comes from `--mcp`, not from the config file. */
  isFromFlag: boolean;
}

/** The project's servers, by name. One from a file replaces the address of its namesake, and keeps its restrictions. */
export function serversOf(input: ProjectInput, { mcpServers = {} }: Config): Server[] {
  const servers = new Map(Object.entries(mcpServers).map(([name, config]) => [name, { config, isFromFlag: false }]));
  for (const file of input.mcpFiles ?? []) {
    const path = resolvePath(input.cwd, file);
    input.onInput?.(path);
    for (const [name, config] of Object.entries(readServersFile(input, path))) {
      const { timeout, prefix, only, except, requiresApproval } = servers.get(name)?.config ?? {};
      servers.set(name, { config: { timeout, prefix, only, except, requiresApproval, ...config }, isFromFlag: true });
    }
  }
  return [...servers].map(([name, server]) => ({ name, ...server })).sort((a, b) => (a.name < b.name ? -1 : 1));
}

const credential = /auth|key|token|secret|passw|cookie|signature/i;

/** Why a deployment cannot include the server. */
export function obstaclesOf({ name, config: { command, url = "", headers = {} } }: Server): string[] {
  if (command !== undefined) {
    return [
      `The MCP server "${name}" is a local program (${command}), and a deployment cannot start programs. Run it as a Streamable HTTP server, and give its url.`,
    ];
  }
  const query = new URLSearchParams(url.split("?")[1]);
  return [...Object.entries(headers), ...query]
    .filter(([field, value]) => credential.test(field) && value !== "" && withoutPlaceholders(value) === value)
    .map(
      ([field]) =>
        `The MCP server "${name}" has a credential written out in "${field}", which would ship in the bundle. Store it as a secret, and write \${ITS_NAME} in its place.`,
    );
}
