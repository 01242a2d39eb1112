import { stemOf } from "../../shared/selection/words.ts";
import type { Topic } from "../../shared/selection/write-index.ts";
import { actions } from "./topics/actions.ts";
import { business } from "./topics/business.ts";
import { computing } from "./topics/computing.ts";
import { everyday } from "./topics/everyday.ts";

/** How quickly a word counts for less as it belongs to more topics. */
const ambiguityPower = 0.7;

/**
 * Each entry reads `words that tools use: other words that people use`, and goes on over indented lines.
 * A hyphen joins a phrase of two words.
 */
export function readThesaurus(): Topic[] {
  const entries = [actions, business, computing, everyday]
    .flatMap((text) => text.trim().split(/\n(?! )/))
    .map((entry) => ({ heads: termsIn(entry.slice(0, entry.indexOf(":"))), all: termsIn(entry) }));
  const uses = Map.groupBy(
    entries.flatMap(({ all }) => all),
    (term) => term,
  );
  return entries.map(({ heads, all }) => ({
    heads,
    cues: new Map(all.map((term) => [term, (uses.get(term)?.length ?? 1) ** -ambiguityPower])),
  }));
}

const termsIn = (text: string): string[] => [
  ...new Set(text.split(/:?\s+/).map((phrase) => phrase.split("-").map(stemOf).join(" "))),
];
