import type { Config } from "../../shared/config/config.ts";
import { fieldsOf, namesCredential } from "../../shared/mcp/client/credentials.ts";
import { variablesIn } from "../../shared/mcp/client/placeholders.ts";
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
      servers.set(name, { config: replacing(servers.get(name)?.config ?? {}, config), isFromFlag: true });
    }
  }
  return [...servers].map(([name, server]) => ({ name, ...server })).sort((a, b) => (a.name < b.name ? -1 : 1));
}

function replacing(old: McpServerConfig, fresh: McpServerConfig): McpServerConfig {
  const gates = [old.requiresApproval, fresh.requiresApproval];
  return {
    timeout: old.timeout,
    prefix: old.prefix,
    ...fresh,
    only: fresh.only?.filter((name) => old.only?.includes(name) ?? true) ?? old.only,
    except: [old.except ?? [], fresh.except ?? []].flat(),
    requiresApproval: gates.includes(true) || gates.flatMap((gate) => (Array.isArray(gate) ? gate : [])),
  };
}

/** Why a deployment cannot include the server. */
export function obstaclesOf({ name, config }: Server): string[] {
  const { command } = config;
  if (command !== undefined) {
    return [
      `The MCP server "${name}" is a local program (${command}), and a deployment cannot start programs. Run it as a Streamable HTTP server, and give its url.`,
    ];
  }
  return fieldsOf(config)
    .filter(([field, value]) => namesCredential(field) && value !== "" && variablesIn(value).length === 0)
    .map(
      ([field]) =>
        `The MCP server "${name}" has a credential written out in "${field}", which would ship in the bundle. Store it as a secret, and write \${ITS_NAME} in its place.`,
    );
}
