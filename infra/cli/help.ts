import type { Command, Flags } from "./command.ts";
import { columns } from "./output.ts";
import { projectFlags } from "./project-flags.ts";
import { ownFlags } from "./terminal/flags.ts";

const flagLines = (flags: Flags) =>
  columns(
    Object.entries(flags).map(([name, { alias, value, help }]) => [
      `--${name}${alias ? `, --${alias}` : ""}${value ? ` ${value}` : ""}`,
      help,
    ]),
  );

const lists = "PATHS, PACKAGES and TERMS are comma lists, and their flags can be repeated.";

export const generalHelp = (commands: Record<string, { summary: string }>): string => `Usage: toolround COMMAND [FLAGS]
       toolround "What is 17 * 23?"
       git diff | toolround "Describe this change"

Commands:
${columns(Object.entries(commands).map(([name, { summary }]) => [name, summary]))}

Flags for a prompt or a chat:
${flagLines(ownFlags)}

Flags for the project:
${flagLines(projectFlags)}

${lists}
"toolround COMMAND --help" shows a command's own flags, and "toolround --version" the version.
Exit codes: 0 success, 1 failure, 2 a mistake on the command line, 3 waiting for an approver, 130 cancelled.`;

export const commandHelp = (summary: string, { usage, flags }: Command): string => `Usage: toolround ${usage} [FLAGS]

${summary}.

${flagLines(flags)}${"tools" in flags ? `\n\n${lists}` : ""}`;
