import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expand } from "../../shared/mcp/client/placeholders.ts";
import type { McpServerConfig } from "../../shared/mcp/config.ts";
import type { Env } from "../../shared/runtime/identity.ts";
import { resolvePath } from "../build/paths.ts";

export interface Surroundings {
  root: string;
  env: Env;
}

/** The program gets the variables that its `env` names and a few such as PATH, and so none of our keys. */
export function launchOf({ command = "", args = [], env = {}, cwd = "." }: McpServerConfig, around: Surroundings) {
  const filled = (text: string) => expand(text, around.env);
  return {
    command: /^~[/\\]/.test(command) ? resolvePath(around.root, filled(command)) : filled(command),
    args: args.map(filled),
    env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name, filled(value)])),
    cwd: resolvePath(around.root, filled(cwd)),
  };
}

export type Launch = ReturnType<typeof launchOf>;

const linesKept = 5;

const running = new Set<StdioClientTransport>();

// Most servers end when their input closes. This is for those that do not.
process.once("exit", () => {
  for (const { pid } of running) if (pid) process.kill(pid);
});

/** A transport that starts the program, and what the program last wrote to standard error. */
export function stdioTransport(launch: Launch) {
  const transport = new StdioClientTransport({ ...launch, stderr: "pipe" });
  let lines: string[] = [];
  createInterface({ input: transport.stderr as Readable })
    .on("line", (line) => {
      lines = [...lines, line.slice(0, 300)].slice(-linesKept);
    })
    .on("close", () => running.delete(transport));
  running.add(transport);
  return { transport, lastWords: () => lines.map((line) => `\n  ${line}`).join("") };
}
