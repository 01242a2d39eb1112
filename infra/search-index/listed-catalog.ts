import type { ToolsConfig } from "../../shared/config/config.ts";
import type { Env } from "../../shared/runtime/identity.ts";
import { permittedBy } from "../../shared/selection/lists.ts";
import type { Catalog } from "../../shared/selection/offer-types.ts";
import type { IndexedTool } from "../../shared/selection/tool-terms.ts";
import { writeIndex } from "../../shared/selection/write-index.ts";

export type ListedTool = IndexedTool & { always?: boolean };

/** A catalogue for the filter alone, made from descriptions. It has no code, and every tool counts as available. */
export async function listedCatalog(listed: ListedTool[], settings: ToolsConfig = {}, env: Env = {}): Promise<Catalog> {
  const index = writeIndex(listed);
  const permits = permittedBy(settings);
  const tools = listed.map(({ name, description, parameters, always }) => {
    return { name, description, always, schema: JSON.stringify(parameters), source: "list", digest: "" };
  });
  return {
    app: { tools, index: async () => index },
    settings,
    env,
    permitted: ({ name }) => permits(name),
    available: async () => true,
  };
}
