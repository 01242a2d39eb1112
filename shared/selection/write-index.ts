import { encodeIndex, keys, type Postings } from "./index-format.ts";
import { readThesaurus } from "./thesaurus/index.ts";
import { type IndexedTool, type ToolTerms, termsOfTool } from "./tool-terms.ts";

/** BM25's constants, and how much more than in BM25 a rare term counts. */
const saturation = 1.1;
const lengthPenalty = 0.8;
const rarityPower = 1.3;
const alwaysKept = 400;
const commonShare = 0.15;
/** The members of a larger family say less about one another. */
const closeFamilySize = 8;
const verbFirst =
  /^\^(?:add|cancel|check|create|delete|edit|fetch|find|get|list|lookup|query|read|remove|run|search|send|set|update|write)$/;

/** Indexes the tools, in the order of `App.tools`, by their words and topics. For builds and tests: no Worker holds it. */
export function writeIndex(tools: readonly IndexedTool[]): Uint8Array {
  const topics = readThesaurus();
  const documents = tools.map(termsOfTool);
  const postings: Postings = new Map();
  const post = (key: string, id: number, amount: number) => {
    const amounts = postings.get(key) ?? new Map<number, number>();
    postings.set(key, amounts.set(id, (amounts.get(id) ?? 0) + amount));
  };

  for (const [tool, { counts }] of documents.entries()) for (const [term, count] of counts) post(term, tool, count);
  for (const [topic, { heads }] of topics.entries()) {
    for (const head of heads)
      for (const [tool, count] of postings.get(head) ?? []) post(keys.topic(topic), tool, count);
  }
  weigh(postings, documents);

  for (const [topic, { cues }] of topics.entries()) {
    if (postings.has(keys.topic(topic))) for (const [cue, strength] of cues) post(keys.suggests(cue), topic, strength);
  }
  for (const [tool, { name }] of tools.entries()) post(keys.name(name), tool, 1);
  for (const [family, members] of Map.groupBy(tools.entries(), ([, { name }]) => keys.family(name))) {
    if (members.length === 1 || verbFirst.test(family)) continue;
    for (const [tool] of members) post(family, tool, Math.min(1, closeFamilySize / members.length));
  }
  return encodeIndex(postings);
}

/** Turns counts into weights. A word that one tool has once weighs about 1, whatever the size of the catalogue. */
function weigh(postings: Postings, documents: ToolTerms[]): void {
  const averageLength = documents.reduce((sum, { length }) => sum + length, 0) / documents.length || 1;
  const inverseFrequency = (tools: number) => Math.log(1 + (documents.length - tools + 0.5) / (tools + 0.5));
  for (const [key, counts] of postings) {
    // What a great many tools share tells little, and would be most of the work of a search.
    if (counts.size > Math.max(alwaysKept, documents.length * commonShare)) {
      postings.set(key, new Map());
      continue;
    }
    const rarity = Math.max(
      leastRarity(counts.size),
      (inverseFrequency(counts.size) / inverseFrequency(1)) ** rarityPower,
    );
    for (const [tool, count] of counts) {
      const bulk = 1 - lengthPenalty + (lengthPenalty * (documents[tool]?.length ?? 0)) / averageLength;
      counts.set(tool, (rarity * count * (saturation + 1)) / (count + saturation * bulk));
    }
  }
}

/** A word that only a few tools have is telling, even when they are the whole catalogue. */
const leastRarity = (tools: number): number => 1 / tools;
