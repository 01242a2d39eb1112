import { revealHidden } from "../../shared/approval/hidden-characters.ts";
import type { Config } from "../../shared/config/config.ts";
import { messageOf } from "../../shared/util/errors.ts";
import type { LoadedTool } from "../build/load-tools.ts";
import { localVariables } from "../build/local-variables.ts";
import type { ProjectInput } from "../build/project.ts";
import { difference } from "./difference.ts";
import { fingerprintOf, lockFile, lockName, type Pin, readPins, savePins } from "./lock-file.ts";
import { obstaclesOf, type Server, serversOf } from "./servers.ts";
import { toolsOf } from "./tools.ts";

export interface McpSetup {
  servers: Server[];
  tools: LoadedTool[];
  warnings: string[];
  /** Why the project, which runs locally, cannot be deployed. */
  obstacles: string[];
}

/** A deploy judges the project by the deployment's variables, but this machine's are what can reach a server. */
export const surroundingsOf = (input: ProjectInput) => ({
  root: input.root,
  env: { ...input.env, ...localVariables(input) },
});

/** Reads the servers' tools from the lock file. Only a server that is not in it yet is contacted. */
export async function loadServers(input: ProjectInput, config: Config, taken: string[]): Promise<McpSetup> {
  const servers = serversOf(input, config);
  input.onInput?.(lockFile(input));
  const pins = readPins(input);
  const warnings: string[] = [];
  const obstacles = servers.flatMap(obstaclesOf);

  const fresh = new Map<string, Pin>();
  async function pin({ name, config }: Server) {
    const { fetchPin } = await import("./fetch-pin.ts");
    try {
      const fetched = await fetchPin(config, surroundingsOf(input));
      fresh.set(name, fetched);
      console.error(`Pinned the tools of "${name}" (${fetched.tools.length}) in ${lockName}. Commit that file.`);
      if (pins.has(name))
        for (const line of difference(pins.get(name), fetched)) console.error(`  ${revealHidden(line)}`);
    } catch (error) {
      const outcome = pins.has(name) ? "keeps the tools pinned for its former address" : "has no tools yet";
      warnings.push(`The MCP server "${name}" ${outcome}, because they could not be listed: ${messageOf(error)}`);
      if (!pins.has(name))
        obstacles.push(`The MCP server "${name}" must answer once, so that its tools can be pinned.`);
    }
  }
  await Promise.all(
    servers.filter(({ name, config }) => pins.get(name)?.fingerprint !== fingerprintOf(config, input)).map(pin),
  );
  savePins(input, fresh);

  const pinned = servers.flatMap((server) => {
    const pin = fresh.get(server.name) ?? pins.get(server.name);
    return pin ? { ...server, pin } : [];
  });
  return { servers, tools: toolsOf(pinned, taken, (text) => warnings.push(text)), warnings, obstacles };
}
