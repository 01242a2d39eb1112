import { evidenceFor } from "./evidence.ts";
import { hashOf, visitPostings } from "./index-format.ts";
import type { Query } from "./query.ts";

export interface Scores {
  /** By position, from 0 to 1. */
  byTool: Float32Array;
  /** The positions whose score is above 0. */
  scored: number[];
  /** Grows with the share of the message that the best tool accounts for, and with its strength. Mostly below 1. */
  clarity: number;
  /** The weight of the signs that the message is more than small talk. */
  substance: number;
}

/** Added to the best score before others are measured against it, so that the best of a poor lot stays low. */
const damping = 0.5;
/** The weight of what a message may mean without saying it. It keeps a word or two from counting as clear. */
const unsaid = 2;
const strongMatch = 3;

/**
 * Scores a tool half by the clause that it fits best and half by the whole message, each against the best permitted
 * tool. So a message that asks for three things finds all three, however unequal their words.
 */
export function scoreTools(index: DataView, query: Query, count: number, permitted: (tool: number) => boolean): Scores {
  const inClause = new Float32Array(count);
  const inMessage = new Float32Array(count);
  const byTool = new Float32Array(count);
  const scored: number[] = [];
  const seen = new Set<string>();
  let attainable = unsaid;
  let substance = 0;

  for (const clause of query.clauses) {
    const touched: number[] = [];
    for (const { key, weight, terms } of evidenceFor(index, clause.terms)) {
      const share = seen.has(key) ? 0 : clause.weight;
      seen.add(key);
      let strongest = 0;
      visitPostings(index, hashOf(key), (tool, fit) => {
        const amount = weight * fit;
        if (!inClause[tool]) touched.push(tool);
        inClause[tool] = (inClause[tool] ?? 0) + amount;
        inMessage[tool] = (inMessage[tool] ?? 0) + amount * share;
        if (amount > strongest && permitted(tool)) strongest = amount;
      });
      attainable += strongest * share;
      if (terms.some((term) => !term.idle)) substance += strongest * share;
    }
    const scale = clause.weight / 2 / (highest(inClause, touched, permitted) + damping);
    for (const tool of touched) {
      if (!byTool[tool]) scored.push(tool);
      byTool[tool] = Math.max(byTool[tool] ?? 0, (inClause[tool] ?? 0) * scale);
      inClause[tool] = 0;
    }
  }

  const best = highest(inMessage, scored, permitted);
  for (const tool of scored) byTool[tool] = (byTool[tool] ?? 0) + (inMessage[tool] ?? 0) / 2 / (best + damping);
  return { byTool, scored, clarity: (best / attainable) * Math.sqrt(best / strongMatch), substance };
}

function highest(scores: Float32Array, tools: number[], permitted: (tool: number) => boolean): number {
  let top = 0;
  for (const tool of tools) {
    const score = scores[tool] ?? 0;
    if (score > top && permitted(tool)) top = score;
  }
  return top;
}
