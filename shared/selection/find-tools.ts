import type { ToolResult, ToolSpec } from "../conversation/content.ts";
import type { JsonObject } from "../util/json.ts";
import type { Catalog } from "./offer-types.ts";
import { readQuery } from "./query.ts";
import { search } from "./search.ts";
import { firstUsable } from "./usable.ts";

export const finderName = "find_tools";

const mostHits = 8;
/** A catalogue of up to this many tools is small enough to list by name. */
const mostListed = 40;

/** Depends only on what is permitted and available, so that it stays the same from turn to turn. */
export async function finderSpec(catalog: Catalog): Promise<ToolSpec> {
  const purpose = "Finds more tools and makes them callable. Use it before saying that you cannot do something.";
  const names = await listedNames(catalog);
  return {
    name: finderName,
    description: names ? `${purpose} Tools: ${names}.` : purpose,
    parameters: {
      type: "object",
      properties: { query: { type: "string", description: "What the tool should do, or tool names" } },
      required: ["query"],
    },
  };
}

/** Answers a call of `find_tools`. The round makes the names in `found` callable. */
export async function findTools(catalog: Catalog, args: JsonObject): Promise<{ result: ToolResult; found: string[] }> {
  const { query } = args;
  if (typeof query !== "string" || !query.trim()) {
    const problem = '"query" must be text that says what the tool should do, or names it.';
    return { result: { ...answer(problem), isError: true }, found: [] };
  }
  // A search is never small talk.
  const hits = await search(catalog, query, { ...readQuery(query), leastSubstance: 0 });
  const found = (await firstUsable(catalog, hits, mostHits)).map((tool) => tool.name);
  if (found.length > 0) return { result: answer(`You can now call: ${found.join(", ")}.`), found };
  const names = await listedNames(catalog);
  return { result: answer(`No tool matches. ${names ? `Ask for one of: ${names}.` : "Try other words."}`), found };
}

async function listedNames(catalog: Catalog): Promise<string> {
  const permitted = catalog.app.tools
    .values()
    .filter((tool) => catalog.permitted(tool))
    .take(mostListed + 1)
    .toArray();
  if (permitted.length > mostListed) return "";
  return (await firstUsable(catalog, permitted)).map((tool) => tool.name).join(", ");
}

const answer = (text: string): ToolResult => ({ parts: [{ type: "text", text }] });
