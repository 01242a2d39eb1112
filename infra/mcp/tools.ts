import { type Link, mcpTool } from "../../shared/mcp/client/tool.ts";
import { finderName } from "../../shared/selection/find-tools.ts";
import { messageOf } from "../../shared/util/errors.ts";
import type { JsonSchema } from "../../shared/util/json.ts";
import { failOn } from "../build/build-error.ts";
import { checkKeywords } from "../build/check-schema.ts";
import type { LoadedTool } from "../build/load-tools.ts";
import { packageModule } from "../build/paths.ts";
import { suggest } from "../build/suggest.ts";
import type { Pin, PinnedTool } from "./lock-file.ts";
import { namer } from "./names.ts";
import type { Server } from "./servers.ts";

export interface PinnedServer extends Server {
  pin: Pin;
}

interface Remote {
  name: string;
  server: PinnedServer;
  pinned: PinnedTool;
}

const literal = JSON.stringify;
const module = packageModule("shared/mcp/client/tool");

/** The `source` of a server's tools. */
const sourceOf = (server: string): string => `mcp:${server}`;

/** The servers' pinned tools as the build knows any other. `taken` are the names of the project's own. */
export function toolsOf(servers: PinnedServer[], taken: string[], warn: (text: string) => void): LoadedTool[] {
  const listed = servers.flatMap((server) =>
    server.pin.tools.map((pinned) => {
      return { server, pinned, key: { server: server.name, prefix: server.config.prefix, tool: pinned.name } };
    }),
  );
  const nameOf = namer(
    listed.map(({ key }) => key),
    [...taken, finderName],
  );
  const remotes = listed.map(({ server, pinned, key }) => ({ name: nameOf(key), server, pinned }));
  failOn(servers.flatMap((server) => unknownNames(server, remotes)));

  return remotes.flatMap((remote) => {
    const { only, except = [] } = remote.server.config;
    if ((only && !isAmong(remote, only)) || isAmong(remote, except)) return [];
    try {
      return loadedTool(remote);
    } catch (error) {
      warn(`${sourceOf(remote.server.name)}: ${remote.pinned.name} is left out for its schema. ${messageOf(error)}`);
      return [];
    }
  });
}

const isAmong = ({ name, pinned }: Remote, names: string[]) => names.includes(pinned.name) || names.includes(name);

/** A mistyped or outdated name would leave a tool unguarded. */
function unknownNames(server: PinnedServer, remotes: Remote[]): string[] {
  const own = remotes.filter((remote) => remote.server === server);
  const choices = own.map(({ pinned }) => pinned.name);
  return (["only", "except", "requiresApproval"] as const).flatMap((list) => {
    const names = server.config[list];
    return (Array.isArray(names) ? names : [])
      .filter((name) => !own.some((remote) => isAmong(remote, [name])))
      .map((name) => `mcpServers.${server.name}.${list}: the server has no tool "${name}". ${suggest(name, choices)}`);
  });
}

function loadedTool(remote: Remote): LoadedTool {
  const { name, server, pinned } = remote;
  const { requiresApproval = false, timeout } = server.config;
  const schema = literal(pinned.inputSchema, (key, value) => (isForeignPattern(key, value) ? undefined : value));
  checkKeywords(JSON.parse(schema) as JsonSchema);
  const link: Link = {
    server: server.name,
    protocolVersion: server.pin.protocolVersion,
    tool: pinned.name,
    approval: Array.isArray(requiresApproval) ? isAmong(remote, requiresApproval) : requiresApproval,
    timeout,
  };
  return {
    name,
    tool: mcpTool({ name, description: pinned.description, schema }, link),
    source: { specifier: module, label: sourceOf(server.name), named: false },
    file: module,
    steps: [],
    loader: (local) =>
      `async (entry) => (await import(${literal(module)})).mcpTool(entry, { ...${literal({ ...link, isLocalBuild: local })}, address: ${addressCode(server, local)} })`,
  };
}

/** Servers in other languages write patterns that JavaScript cannot read. They check those themselves. */
function isForeignPattern(key: string, value: unknown): boolean {
  try {
    return key === "pattern" && typeof value === "string" && !new RegExp(value, "u");
  } catch {
    return true;
  }
}

/** The config is referred to, not copied: it may have read a secret from `process.env` during the build. */
function addressCode({ name, config: { command, url, headers, tokenEnv }, isFromFlag }: Server, local: boolean) {
  if (local && (isFromFlag || command !== undefined)) return "undefined";
  return isFromFlag ? literal({ url, headers, tokenEnv }) : `config.mcpServers[${literal(name)}]`;
}
