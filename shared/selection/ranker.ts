import type { CatalogTool } from "../runtime/app.ts";
import type { Env } from "../runtime/identity.ts";

export interface Match {
  tool: CatalogTool;
  score: number;
}

/** Replaces or refines the filter's ranking. */
export interface Ranker {
  /** The tools that fit the text, best first. `matches` is what the built-in index found. */
  rank(query: { text: string; tools: readonly CatalogTool[]; matches: Match[]; env: Env }): Match[] | Promise<Match[]>;
}
