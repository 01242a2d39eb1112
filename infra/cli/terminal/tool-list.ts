import type { ToolView } from "../../../shared/client/index.ts";
import { permittedBy } from "../../../shared/selection/lists.ts";
import { columns, printable } from "../output.ts";
import { excerpt } from "./screen.ts";
import type { Server } from "./server.ts";

/** The loaded tools whose name or description holds the word, judged by the flags too. */
export async function fetchTools({ client, message }: Server, word?: string): Promise<ToolView[]> {
  const isPermitted = permittedBy(message.tools);
  const tools: ToolView[] = [];
  let cursor: string | undefined;
  do {
    const page = await client.tools({ q: word, agent: message.agent, cursor, limit: 1000 });
    tools.push(...page.items.map((tool) => ({ ...tool, usable: tool.usable && isPermitted(tool.name) })));
    cursor = page.cursor;
  } while (cursor);
  return tools;
}

export async function toolList(server: Server, word: string): Promise<string> {
  const tools = await fetchTools(server, word);
  if (tools.length === 0) return word ? printable(`No tool matches "${word}".`) : "No tools.";
  const width = (process.stdout.columns || 120) - Math.max(...tools.map(({ name }) => name.length)) - 5;
  const rows = tools.map(({ name, description, usable }) => {
    const summary = `${usable ? "" : "[not usable] "}${description}`;
    return [name, excerpt(summary, Math.max(width, 40))] as const;
  });
  return printable(columns(rows));
}
