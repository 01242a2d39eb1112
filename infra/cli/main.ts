#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { enableCompileCache, findPackageJSON } from "node:module";
import { own } from "../../shared/util/json.ts";
import { type Command, parseArguments, tokenize, UsageError } from "./command.ts";
import { commandHelp, generalHelp } from "./help.ts";
import { printError } from "./output.ts";
import { terminalFlags } from "./terminal/flags.ts";
import { refuseMistyped } from "./terminal/mistyped.ts";

interface Entry {
  summary: string;
  load(): Promise<{ command: Command }>;
}

const prompt: Entry = {
  summary: "Answer one prompt, with what is piped in",
  load: () => import("./terminal/prompt.ts"),
};

/** A command is chosen by the first word, or by a flag anywhere. Any other words are a prompt. */
const commands: Record<string, Entry> = {
  "--chat": { summary: "Chat, and approve calls as they come", load: () => import("./terminal/chat.ts") },
  init: { summary: "Start a project from a template", load: () => import("./init/index.ts") },
  dev: { summary: "Serve the app on this machine, and reload it when a file changes", load: () => import("./dev.ts") },
  build: { summary: "Bundle the app for deployment", load: () => import("./build.ts") },
  deploy: { summary: "Check secrets and config, then deploy to Cloudflare or AWS", load: () => import("./deploy.ts") },
  approvals: {
    summary: "List and decide approvals, and settle unknown outcomes",
    load: () => import("./approvals.ts"),
  },
  match: { summary: "Show which tools the filter picks for a message, and why", load: () => import("./match.ts") },
  mcp: { summary: "Refresh the pinned tools of MCP servers, and show what changed", load: () => import("./mcp.ts") },
  "--list-tools": { summary: "List the tools that the project loads", load: () => import("./list-tools.ts") },
};

async function main(args: string[]): Promise<number | undefined> {
  const tokens = tokenize(args, terminalFlags);
  const flags = tokens.filter((token) => token.kind === "option");
  // After `--`, no word is a command.
  const first = tokens.find((token) => token.kind !== "option");
  const word = first?.kind === "positional" ? first : undefined;
  const wants = (...names: string[]) => flags.some((flag) => names.includes(flag.name));
  const flag = flags.find(({ rawName }) => rawName in commands);
  const entry = own(commands, flag?.rawName ?? word?.value ?? "");
  const isOnly = (name: string) => args.length === 1 && args[0] === name;

  if (wants("version") || isOnly("version")) return print(version());
  if (!entry) {
    if (wants("help", "h") || isOnly("help") || (args.length === 0 && process.stdin.isTTY))
      return print(generalHelp({ '"PROMPT"': prompt, ...commands }));
    if (args.length === 2 && args[0] === "help" && own(commands, args[1] ?? ""))
      return main([...args.slice(1), "--help"]);
    refuseMistyped(word?.value, flags, Object.keys(commands));
    return run(prompt, args);
  }
  if (wants("help", "h")) return print(commandHelp(entry.summary, (await entry.load()).command));
  return run(
    entry,
    args.filter((_, i) => i !== (flag ?? word)?.index),
  );
}

async function run({ load }: Entry, args: string[]): Promise<number | undefined> {
  const { command } = await load();
  return command.run(parseArguments(args, command));
}

function print(text: string): number {
  console.log(text);
  return 0;
}

const version = (): string => JSON.parse(readFileSync(findPackageJSON(import.meta.url) ?? "", "utf8")).version;

enableCompileCache();
// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error) => process.exit(error.code === "EPIPE" ? 0 : 1));
const code = await main(process.argv.slice(2)).catch((error) => {
  printError(error);
  return error instanceof UsageError ? 2 : 1;
});
// A tool's module may have left a timer running. Exit anyway, once the output has drained.
process.stdout.write("", () => process.stderr.write("", () => process.exit(code ?? 0)));
