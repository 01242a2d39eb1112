import type { CatalogTool } from "../runtime/app.ts";
import { systemClock } from "../runtime/platform.ts";
import { messageOf } from "../util/errors.ts";
import { within } from "../util/within.ts";
import { openIndex } from "./index-format.ts";
import { namedTools } from "./named-tools.ts";
import type { Catalog } from "./offer-types.ts";
import type { Query } from "./query.ts";
import { rankTools } from "./rank.ts";
import type { Match, Ranker } from "./ranker.ts";

const rankerTime = 5000;

/** The tools that the text names, then those that fit it, best first. Some may not be usable. */
export async function search(catalog: Catalog, text: string, query: Query): Promise<CatalogTool[]> {
  const { app, settings } = catalog;
  const index = openIndex(await app.index());
  const matches = rankTools(index, app.tools, query, (tool) => catalog.permitted(tool));
  const ranked = settings.ranker ? await rerank(settings.ranker, catalog, text, matches) : matches;
  return [...namedTools(index, app.tools, text), ...ranked.map(({ tool }) => tool)];
}

async function rerank(ranker: Ranker, catalog: Catalog, text: string, matches: Match[]): Promise<Match[]> {
  const tools = catalog.app.tools.filter((tool) => catalog.permitted(tool));
  const { env, clock = systemClock, log = console.warn } = catalog;
  try {
    const ranked = await within(clock, rankerTime, (signal) =>
      ranker.rank({ text, tools, matches: [...matches], env, signal }),
    );
    // A ranker orders tools. It cannot bring in others, or change one.
    const byName = new Map(tools.map((tool) => [tool.name, tool]));
    return ranked.flatMap((match) => {
      const tool = byName.get(match.tool.name);
      return tool ? { tool, score: match.score } : [];
    });
  } catch (thrown) {
    log({ level: "warn", event: "ranker_failed", error: messageOf(thrown) });
    return matches;
  }
}
