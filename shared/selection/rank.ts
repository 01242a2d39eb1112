import type { CatalogTool } from "../runtime/app.ts";
import { hashOf, keys, visitPostings } from "./index-format.ts";
import type { Query } from "./query.ts";
import type { Match } from "./ranker.ts";
import { type Scores, scoreTools } from "./score.ts";

/** How much of a strong match rubs off on the tools that share the first word of its name. */
const familyLift = 0.5;
/** More than any offer holds, because some may turn out not to be available. */
const mostMatches = 40;
/** The leaders are offered however long their definitions are. */
const freePlaces = 5;
/** The share of the best score that a definition of the usual length needs, for each place down the list. */
const pricePerPlace = 0.008;

/** The permitted tools that fit the query well enough to be offered, best first. */
export function rankTools(
  index: DataView,
  tools: readonly CatalogTool[],
  query: Query,
  permitted: (tool: CatalogTool) => boolean,
): Match[] {
  const verdicts = new Int8Array(tools.length);
  const permittedAt = (position: number) => {
    const tool = tools[position];
    verdicts[position] ||= tool && permitted(tool) ? 1 : -1;
    return verdicts[position] === 1;
  };
  const scores = scoreTools(index, query, tools.length, permittedAt);
  if (scores.substance < query.leastSubstance) return [];

  const ranked = liftFamilies(index, tools, scores, bestOf(scores.scored, scores.byTool, permittedAt));
  const matches = bestOf(ranked, scores.byTool, permittedAt).flatMap((position) => {
    const tool = tools[position];
    return tool ? { tool, score: scores.byTool[position] ?? 0 } : [];
  });
  return matches.slice(0, worthOffering(matches, scores.clarity, query)).filter(worthItsTokens(matches));
}

/** The highest-scoring permitted positions in order, without sorting the thousands that matched a common word. */
function bestOf(positions: Iterable<number>, scores: Float32Array, permitted: (tool: number) => boolean): number[] {
  const best: number[] = [];
  let least = 0;
  for (const position of positions) {
    const score = scores[position] ?? 0;
    if (score <= least || !permitted(position)) continue;
    best.splice(best.findLastIndex((other) => (scores[other] ?? 0) >= score) + 1, 0, position);
    if (best.length > mostMatches) least = scores[best.pop() ?? 0] ?? 0;
  }
  return best;
}

/** Raises the scores of the leaders' families, and returns the leaders with their relatives. */
function liftFamilies(index: DataView, tools: readonly CatalogTool[], { byTool }: Scores, leaders: number[]) {
  const candidates = new Set(leaders);
  const lifted = new Set<string>();
  for (const leader of leaders) {
    const family = keys.family(tools[leader]?.name ?? "");
    if (lifted.has(family)) continue;
    lifted.add(family);
    const lift = familyLift * (byTool[leader] ?? 0) ** 2;
    visitPostings(index, hashOf(family), (tool, closeness) => {
      const score = byTool[tool] ?? 0;
      byTool[tool] = score + lift * closeness * (1 - score);
      candidates.add(tool);
    });
  }
  return candidates;
}

/** The clearer the request and the lower the place, the closer to the best a tool must come. */
function worthOffering(matches: Match[], clarity: number, query: Query): number {
  const neededAtTenth = 0.65 * clarity * (matches[0]?.score ?? 0);
  const end = matches.findIndex(({ score }, place) => score < neededAtTenth * ((place + 1) / 10) ** 0.5);
  return Math.min(end < 0 ? matches.length : end, query.mostTools);
}

/** A long shot is not worth a definition several times as long as the others, which every later request carries. */
function worthItsTokens(matches: Match[]): (match: Match, place: number) => boolean {
  const lengthOf = ({ tool }: Match) => tool.name.length + tool.description.length + tool.schema.length;
  const usual = matches.map(lengthOf).sort((a, b) => a - b)[matches.length >> 1] ?? 1;
  const price = (pricePerPlace * (matches[0]?.score ?? 0)) / usual;
  return (match, place) => place < freePlaces || match.score >= price * (place + 1) * lengthOf(match);
}
