import type { CatalogTool } from "../runtime/app.ts";
import { hashOf, openIndex, visitPostings } from "./index-format.ts";
import { namedTools } from "./named-tools.ts";
import type { Catalog } from "./offer-types.ts";
import { termsIn } from "./words.ts";

/** The permitted tools that the text names, and those that fit it, best first. */
export async function search(
  catalog: Catalog,
  text: string,
): Promise<{ named: CatalogTool[]; fitting: CatalogTool[] }> {
  const index = openIndex(await catalog.app.index());
  const found = new Set<number>();
  for (const term of termsIn(text)) visitPostings(index, hashOf(term), (tool) => found.add(tool));
  const tools = catalog.app.tools;
  return {
    named: namedTools(tools, text).filter(catalog.permitted),
    fitting: tools.filter((tool, position) => found.has(position) && catalog.permitted(tool)),
  };
}
