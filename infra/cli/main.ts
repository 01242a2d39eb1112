#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { enableCompileCache, findPackageJSON } from "node:module";
import { own } from "../../shared/util/json.ts";
import { suggest } from "../build/suggest.ts";
import { type Command, parseArguments, tokenize, UsageError } from "./command.ts";
import { commandHelp, generalHelp } from "./help.ts";
import { projectFlags } from "./project-flags.ts";
import { printError } from "./terminal.ts";

/** A command is chosen by the first word, or by a flag anywhere. */
const commands: Record<string, { summary: string; load(): Promise<{ command: Command }> }> = {
  dev: { summary: "Serve the app on this machine, and reload it when a file changes", load: () => import("./dev.ts") },
  build: { summary: "Bundle the app for deployment", load: () => import("./build.ts") },
  deploy: { summary: "Check secrets and config, then deploy to Cloudflare or AWS", load: () => import("./deploy.ts") },
  approvals: {
    summary: "List and decide approvals, and settle unknown outcomes",
    load: () => import("./approvals.ts"),
  },
  match: { summary: "Show which tools the filter picks for a message, and why", load: () => import("./match.ts") },
  "--list-tools": { summary: "List the tools that the project loads", load: () => import("./list-tools.ts") },
};

async function main(args: string[]): Promise<number | undefined> {
  const tokens = tokenize(args, projectFlags);
  const flags = tokens.filter((token) => token.kind === "option");
  const word = tokens.find((token) => token.kind === "positional");
  const wants = (...names: string[]) => flags.some((flag) => names.includes(flag.name));
  const chosen = flags.find((flag) => flag.rawName in commands) ?? word;
  const name = chosen?.kind === "option" ? chosen.rawName : (chosen?.value ?? args[0] ?? "");
  const entry = own(commands, name);

  if (wants("version")) return print(version());
  if (!entry) {
    if (wants("help", "h") || name === "help" || args.length === 0) return print(generalHelp(commands));
    throw new UsageError(`Unknown command "${name}". ${suggest(name, Object.keys(commands))}`);
  }
  const { command } = await entry.load();
  if (wants("help", "h")) return print(commandHelp(entry.summary, command));
  const rest = args.filter((_, i) => i !== chosen?.index);
  return command.run(parseArguments(rest, command));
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
