import type { CatalogTool } from "../runtime/app.ts";
import type { Catalog } from "./offer-types.ts";

/** The first `limit` distinct tools that are permitted and available. Later ones are not asked. */
export async function firstUsable(
  catalog: Catalog,
  candidates: Iterable<CatalogTool>,
  limit = Number.POSITIVE_INFINITY,
): Promise<CatalogTool[]> {
  const usable: CatalogTool[] = [];
  for (const tool of new Set(candidates)) {
    if (usable.length >= limit) break;
    if (catalog.permitted(tool) && (!tool.conditional || (await catalog.available(tool)))) usable.push(tool);
  }
  return usable;
}
