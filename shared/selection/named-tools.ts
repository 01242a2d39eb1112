import type { CatalogTool } from "../runtime/app.ts";

/** The tools whose whole names stand in the text, in any case. */
export function namedTools(tools: readonly CatalogTool[], text: string): CatalogTool[] {
  const words = new Set(text.toLowerCase().match(/[\w-]+/g));
  return tools.filter((tool) => words.has(tool.name.toLowerCase()));
}
