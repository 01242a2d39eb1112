import { hashOf, hasKey, keys, visitPostings } from "./index-format.ts";
import type { Term } from "./query.ts";
import { rootOf } from "./words.ts";

/** A list of tools in the index, and how much the message speaks for them. */
export interface Evidence {
  key: string;
  weight: number;
  /** The terms that led here. */
  terms: Term[];
}

/** A word's topics count for more when the catalogue lacks the word itself. */
const weights = { root: 0.6, topic: 0.45, topicAlone: 0.9 };
/** Many words of one topic count for little more than one. */
const strongestTopic = 1;

/** Where to look for a clause's terms: under themselves, under the topics that they suggest, or under their roots. */
export function evidenceFor(index: DataView, terms: readonly Term[]): Evidence[] {
  const evidence: Evidence[] = [];
  const topics = new Map<number, Evidence>();
  for (const term of terms) {
    const isPair = term.key.includes(" ");
    const known = hasKey(index, hashOf(term.key));
    const suggestive = visitPostings(index, hashOf(keys.suggests(term.key)), (topic, strength) => {
      const found = topics.get(topic) ?? { key: keys.topic(topic), weight: 0, terms: [] };
      const added = (known ? weights.topic : weights.topicAlone) * strength * (isPair ? 1 : term.weight);
      found.weight = Math.min(strongestTopic, found.weight + added);
      found.terms.push(term);
      topics.set(topic, found);
    });
    const root = isPair || suggestive ? undefined : rootOf(term.key);
    if (known) evidence.push({ key: term.key, weight: term.weight, terms: [term] });
    else if (root) evidence.push({ key: root, weight: term.weight * weights.root, terms: [term] });
  }
  return [...evidence, ...topics.values()];
}
