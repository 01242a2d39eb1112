import { localServersVariable } from "../../shared/mcp/client/endpoint.ts";
import type { Variables } from "../build/local-variables.ts";
import type { Project } from "../build/project.ts";

/**
 * What a local runtime needs among its variables, to reach stdio servers and those of `--mcp` files. The bridge and its
 * programs last until this process exits.
 */
export async function localMcpVariables(project: Project): Promise<Variables> {
  const servers = project.mcp?.servers ?? [];
  if (servers.length === 0) return {};
  const programs = servers.filter(({ config }) => config.command !== undefined);
  const remote = servers.filter((server) => server.isFromFlag && !programs.includes(server));
  const addresses = {
    ...Object.fromEntries(
      remote.map(({ name, config: { url, headers, tokenEnv } }) => [name, { url, headers, tokenEnv }]),
    ),
    ...(programs.length > 0 && (await (await import("./bridge.ts")).bridge(programs, project))),
  };
  return { [localServersVariable]: JSON.stringify(addresses) };
}
