import { carriesMeaning, isFiller, isPersona, isPleasantry, isVariation } from "./common-words.ts";
import { pairOf, stemOf, wordsIn } from "./words.ts";

export interface Term {
  /** A stem, or a pair of them. */
  key: string;
  /** What the message said. */
  said: string;
  weight: number;
  /** Whether small talk could be made of it. */
  idle: boolean;
}

/** A part of a message that may ask for a tool of its own. */
export interface Clause {
  terms: Term[];
  weight: number;
}

export interface Query {
  clauses: Clause[];
  /** How strongly the terms that are not idle must match, for the message to be more than small talk. */
  leastSubstance: number;
  /** A few words cannot ask for many tools, however many tools have them. */
  mostTools: number;
}

/** Requests stand before or after pasted text, so only this many characters are read at each end. */
const edgeLength = 1500;
const shortLength = 90;
const mostForFollowUp = 3;
const leastSubstance = { usual: 0.2, personal: 1.5 };
const weights = { filler: 0.3, pair: 0.4, pasted: 0.6 };

const clauseEnd = /[.!?;:]\s|[\n。！？；]|\b(?:and|then|also|additionally|as well as)\b/i;
const refersBack =
  /^\W*(?:and|but|yes|no)\b|\b(?:(?:what|how) about|those|them|same|again|instead|the other)\b|\bthat(?:\W*$| (?:to|for|in|one|mean)\b)/i;
const politeYou = /\b(?:(?:can|could|would|will|thank) you(?! be\b)|you (?:know|recommend|suggest))\b/gi;

/** Values that say what kind of tool is wanted. */
const shapes = [
  ["email", /\w@[a-z\d-]+\.[a-z]/i],
  ["calculate", /[\d)] ?[+*×÷^] ?\(?\d|[\d)] [-/x] \(?\d|\d% of \d/],
  ["calculate", /\d (?:times|plus|minus|over|(?:multiplied|divided) by) \d|\d (?:squared|cubed)\b/i],
  ["url", /https?:\/\/|\bwww\./i],
  ["file", /\w\.(?:txt|md|json|ya?ml|csv|pdf|docx?|xlsx?|log|zip|tar|png|jpe?g|html|tsx?|py)\b|(?:^|\s)[~.]?\/\w/i],
] as const;

export const excerptOf = (text: string): string =>
  text.length > 2 * edgeLength ? `${text.slice(0, edgeLength)}\n${text.slice(-edgeLength)}`.toWellFormed() : text;

/** With `toolsInPlay`, a short message that refers back is taken to be mostly about those. */
export function readQuery(text: string, { toolsInPlay = false } = {}): Query {
  const read = excerptOf(text);
  const long = text.length > 2 * edgeLength;
  // A short remark to or about the assistant, such as "how old are you?".
  const personal = read.length < shortLength && /\b(?:you|your|yours|yourself)\b/i.test(read.replace(politeYou, ""));
  const isFollowUp = toolsInPlay && read.length < shortLength && refersBack.test(read);
  const idleHere = [...(personal ? [isPersona] : []), ...(isFollowUp ? [isVariation] : [])];
  const parts = read.split(clauseEnd).filter((part) => part.trim());
  const clauses = parts.map((part, i) => ({
    terms: termsOf(part, idleHere),
    weight: long && i > 1 && i < parts.length - 2 ? weights.pasted : 1,
  }));
  const words = clauses.flatMap(({ terms }) => terms.filter((term) => term.weight === 1)).length;
  return {
    clauses,
    leastSubstance: personal ? leastSubstance.personal : leastSubstance.usual,
    mostTools: isFollowUp ? mostForFollowUp : Math.floor(4 + 2.5 * words),
  };
}

function termsOf(clause: string, idleHere: ((word: string, stem: string) => boolean)[]): Term[] {
  const words = wordsIn(clause).map((said) => {
    const key = stemOf(said);
    const [meaningful, filler, pleasant] = [carriesMeaning(said), isFiller(said, key), isPleasantry(said, key)];
    const idle = !meaningful || filler || pleasant || idleHere.some((isIdle) => isIdle(said, key));
    return { key, said, weight: filler ? weights.filler : 1, idle, meaningful, pleasant };
  });
  const meaningful = words.filter((word) => word.meaningful);
  const pairsIn = (row: typeof words) =>
    row.flatMap((second, i) => {
      const first = row[i - 1];
      if (!first) return [];
      const isGreeting = first.meaningful && second.meaningful && (first.pleasant || second.pleasant);
      const idle = isGreeting || (idleHere.length > 0 && first.idle && second.idle);
      return { key: pairOf(first.key, second.key), said: pairOf(first.said, second.said), weight: weights.pair, idle };
    });
  const values = shapes
    .filter(([, shape]) => shape.test(clause))
    .map(([said]) => ({ key: stemOf(said), said, weight: 1, idle: false }));
  // Tools have pairs of meaningful words, and the thesaurus also has such as "how much".
  const terms: Term[] = [...meaningful, ...pairsIn(meaningful), ...pairsIn(words), ...values];
  return [...new Map(terms.map((term) => [term.key, term])).values()];
}
