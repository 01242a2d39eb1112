import { defaultAgent } from "../../shared/config/settings.ts";
import { modelFromKeys, offlineModel } from "../../shared/providers/names.ts";
import { variable } from "../../shared/runtime/identity.ts";
import type { Project } from "../build/project.ts";
import { columns } from "./output.ts";

/** What a local server prints when it is ready: its console, what it runs, and a request to try. */
export function welcome({ settings, env, tools }: Project, url: string): string {
  const model = settings.agents.get(defaultAgent)?.model ?? modelFromKeys(env) ?? offlineModel;
  const names = tools.flatMap(({ name, permitted }) => (permitted ? name : []));
  // A key from the shell may be a real one, so it stays out of the scrollback and the logs.
  const key = process.env.TOOLROUND_API_KEY ? undefined : variable(env, "TOOLROUND_API_KEY");
  const api = url + (settings.entry?.path ?? "");
  const link = `${api}/console${key ? `#key=${encodeURIComponent(key)}` : ""}`;
  const consoleRows: [string, string][] = settings.console === false ? [] : [["Console", link]];
  const text = names.includes("calculator") ? "What is 17 * 23?" : "What can you do?";
  const note = " (simple rules, not a language model; put ANTHROPIC_API_KEY or another provider's key in .dev.vars)";
  return `
Toolround is ready on ${url}

${columns([
  ...consoleRows,
  ["Model", model === offlineModel ? model + note : model],
  [
    "Tools",
    names.length > 8 ? `${names.slice(0, 6).join(", ")} and ${names.length - 6} more` : names.join(", ") || "none",
  ],
])}

Try it:

  curl '${api}/v1/conversations/hello/messages?wait=60' \\
    -H "Authorization: Bearer ${key ?? "$TOOLROUND_API_KEY"}" \\
    -H 'Content-Type: application/json' -d '${JSON.stringify({ text })}'
`;
}
