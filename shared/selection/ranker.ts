import type { CatalogTool } from "../runtime/app.ts";
import type { Env } from "../runtime/identity.ts";

export interface Match {
  tool: CatalogTool;
  score: number;
}

export interface RankerQuery {
  text: string;
  /** Every permitted tool. */
  tools: readonly CatalogTool[];
  /** What the built-in index found, best first. It is used when the ranker throws or takes too long. */
  matches: Match[];
  env: Env;
  /** Aborts when the turn stops waiting for the ranker. */
  signal: AbortSignal;
}

/** Replaces or refines the filter's ranking. */
export interface Ranker {
  /** The tools that fit the text, best first. */
  rank(query: RankerQuery): Match[] | Promise<Match[]>;
}
