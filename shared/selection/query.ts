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
  const terms = new Map<string, Term>();
  const add = (term: Term) => terms.set(term.key, term);
  const addPair = (first: Term | undefined, second: Term) => {
    if (!first) return;
    const [key, said] = [pairOf(first.key, second.key), pairOf(first.said, second.said)];
    add({
      key,
      said,
      weight: weights.pair,
      idle: personal ? first.idle && second.idle : isChat(first) || isChat(second),
    });
  };
  let previous: Term | undefined;
  let previousMeaningful: Term | undefined;
  for (const said of wordsIn(clause)) {
    const key = stemOf(said);
    const filler = isFiller(said, key);
    const meaningful = carriesMeaning(said);
    const idle = !meaningful || filler || isPleasantry(said, key) || (personal && isPersona(said, key));
    const term = { key, said, weight: filler ? weights.filler : 1, idle };
    addPair(previous, term);
    previous = term;
    if (!meaningful) continue;
    add(term);
    addPair(previousMeaningful, term);
    previousMeaningful = term;
  }
  for (const [key, shape] of shapes) if (shape.test(clause)) add({ key, said: key, weight: 1, idle: false });
  return [...terms.values()];
}

const isChat = ({ said, key }: Term): boolean => isPleasantry(said, key);
