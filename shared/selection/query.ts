import { carriesMeaning, isFiller, isPersona, isPleasantry } from "./common-words.ts";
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
}

/** Requests stand before or after pasted text, so only this many characters are read at each end. */
const edgeLength = 1500;
const leastSubstance = { usual: 0.2, personal: 1.5 };
const weights = { filler: 0.3, pair: 0.4, pasted: 0.6 };

const clauseEnd = /[.!?;:]\s|[\n。！？；]|\b(?:and|then|also|additionally|as well as)\b/i;
const politeYou = /\b(?:(?:can|could|would|will|thank) you(?! be\b)|you (?:know|recommend|suggest))\b/gi;

/** Values that say what kind of tool is wanted. */
const shapes = [
  ["email", /\w@[a-z\d-]+\.[a-z]/i],
  ["calculate", /[\d)] ?[+*×÷^] ?\(?\d|[\d)] [-/x] \(?\d|\d% of \d/],
  ["url", /https?:\/\/|\bwww\./i],
  ["file", /\w\.(?:txt|md|json|ya?ml|csv|pdf|docx?|xlsx?|log|zip|tar|png|jpe?g|html|tsx?|py)\b|(?:^|\s)[~.]?\/\w/i],
] as const;

export const excerptOf = (text: string): string =>
  text.length > 2 * edgeLength ? `${text.slice(0, edgeLength)}\n${text.slice(-edgeLength)}`.toWellFormed() : text;

export function readQuery(text: string): Query {
  const read = excerptOf(text);
  const long = text.length > 2 * edgeLength;
  // A short remark to or about the assistant, such as "how old are you?".
  const personal = read.length < 90 && /\b(?:you|your|yours|yourself)\b/i.test(read.replace(politeYou, ""));
  const parts = read.split(clauseEnd).filter((part) => part.trim());
  const clauses = parts.map((part, i) => ({
    terms: termsOf(part, personal),
    weight: long && i > 1 && i < parts.length - 2 ? weights.pasted : 1,
  }));
  return { clauses, leastSubstance: personal ? leastSubstance.personal : leastSubstance.usual };
}

function termsOf(clause: string, personal: boolean): Term[] {
  const words = wordsIn(clause).map((said) => {
    const key = stemOf(said);
    const [meaningful, filler, pleasant] = [carriesMeaning(said), isFiller(said, key), isPleasantry(said, key)];
    const idle = !meaningful || filler || pleasant || (personal && isPersona(said, key));
    return { key, said, weight: filler ? weights.filler : 1, idle, meaningful, pleasant };
  });
  const meaningful = words.filter((word) => word.meaningful);
  const pairsIn = (row: typeof words) =>
    row.flatMap((second, i) => {
      const first = row[i - 1];
      if (!first) return [];
      const isGreeting = first.meaningful && second.meaningful && (first.pleasant || second.pleasant);
      const idle = isGreeting || (personal && first.idle && second.idle);
      return { key: pairOf(first.key, second.key), said: pairOf(first.said, second.said), weight: weights.pair, idle };
    });
  const values = shapes
    .filter(([, shape]) => shape.test(clause))
    .map(([said]) => ({ key: stemOf(said), said, weight: 1, idle: false }));
  // Tools have pairs of meaningful words, and the thesaurus also has such as "how much".
  const terms: Term[] = [...meaningful, ...pairsIn(meaningful), ...pairsIn(words), ...values];
  return [...new Map(terms.map((term) => [term.key, term])).values()];
}
