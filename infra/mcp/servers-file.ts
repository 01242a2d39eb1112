import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { distance } from "fastest-levenshtein";
import jsonc, { type ParseError } from "jsonc-parser";
import type { McpServerConfig } from "../../shared/mcp/config.ts";
import { toText } from "../../shared/util/bytes.ts";
import { isRecord, own } from "../../shared/util/json.ts";
import { BuildError, failOn } from "../build/build-error.ts";
import type { Location } from "../build/location.ts";
import { shownFrom } from "../build/paths.ts";
import { problemsIn } from "../build/shapes.ts";
import { serverFields, serverShape } from "./server-shape.ts";

/** What other clients call our settings. */
const synonyms: Record<string, string> = {
  serverUrl: "url",
  httpUrl: "url",
  includeTools: "only",
  excludeTools: "except",
  disabledTools: "except",
};

/** The servers in a JSON file that was written for any of the usual MCP clients. */
export function readServersFile(location: Location, path: string): Record<string, McpServerConfig> {
  const label = shownFrom(location.cwd, path);
  if (!existsSync(path)) throw new BuildError(`The MCP file ${path} does not exist.`);
  const file = parse(label, toText(readFileSync(path)));
  const listed = isRecord(file) && (file.mcpServers ?? file.servers ?? (isRecord(file.mcp) && file.mcp.servers));
  if (!isRecord(listed)) throw new BuildError(`${label} must look like { "mcpServers": { "NAME": { "url": "…" } } }.`);

  const enabled = Object.entries(listed).filter(
    ([, server]) => !isRecord(server) || (server.disabled !== true && server.enabled !== false),
  );
  const servers = enabled.map(([name, written]) => {
    const server = isRecord(written) ? translate(written, location) : written;
    const problems = [...problemsIn(serverShape, server), ...(isRecord(written) ? unsupported(written) : [])];
    failOn(problems.map((problem) => `${label}: ${name}: ${problem}`));
    return [name, server];
  });
  return Object.fromEntries(servers);
}

function parse(label: string, text: string): unknown {
  if (text.includes("\0")) throw new BuildError(`${label} is saved as UTF-16. Save it as UTF-8.`);
  const errors: ParseError[] = [];
  const value = jsonc.parse(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return value;
  // The text is not quoted, since it may hold a token.
  const line = text.slice(0, first.offset).split("\n").length;
  throw new BuildError(`${label}:${line}: This is not JSON (${jsonc.printParseErrorCode(first.error)}).`);
}

function translate(written: Record<string, unknown>, { root }: Location): Record<string, unknown> {
  const filled = (value: unknown) =>
    typeof value === "object"
      ? value
      : String(value).replace(/\$\{(workspaceFolder|userHome)\}/g, (_, name) =>
          name === "userHome" ? homedir() : root,
        );
  // A key that is nearly one of ours stays, to be refused: a mistyped `requiresApproval` must not pass.
  const isOurs = (key: string) =>
    Object.keys(serverFields).some((known) => distance(known.toLowerCase(), key.toLowerCase()) <= known.length / 4);
  const fields = Object.entries(written).map(([key, value]) => [own(synonyms, key) ?? key, value] as const);
  const server = Object.fromEntries(fields.filter(([key, value]) => isOurs(key) && value !== null));

  const { command, args, env, cwd, timeout } = server;
  if (typeof command === "string") {
    const isWholeLine = args === undefined && !existsSync(command) && !/["']/.test(command);
    const [program, ...rest] = isWholeLine ? command.trim().split(/\s+/) : [command];
    Object.assign(server, { command: filled(program), args: args ?? rest });
  }
  if (Array.isArray(server.args)) server.args = server.args.map(filled);
  if (isRecord(env)) server.env = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, filled(value)]));
  if (cwd !== undefined) server.cwd = filled(cwd);
  // Some clients count in seconds and others in milliseconds.
  if (typeof timeout === "number" && timeout < 1000) server.timeout = timeout * 1000;
  return server;
}

function unsupported(written: Record<string, unknown>): string[] {
  const [input] = JSON.stringify(written).match(/\$\{input:[^}]*\}/) ?? [];
  return [
    ...(input ? [`${input} is a prompt of VS Code's. Name a variable instead, as in \${DOCS_TOKEN}.`] : []),
    ...([written.type, written.transport].includes("sse")
      ? ["The old SSE transport is not supported. Use the server's Streamable HTTP url, which often ends in /mcp."]
      : []),
    ...(written.envFile ? ["envFile is not read. Put the variables in .dev.vars, and name them in `env`."] : []),
  ];
}
