import { stem } from "porter2";

/** Scripts whose words have no spaces between them or, like Korean, carry their grammar with them. */
const unspaced = /([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+)/;
/** Accents, Hebrew and Arabic vowel marks, and soft hyphens: all that people type or not as they please. */
const optionalMarks = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|\u00ad/g;
const humps = /(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;

/** The words of a text or identifier, in order and in lower case. */
export function wordsIn(text: string): string[] {
  // Unicode classes take a millisecond to compile, which most messages need not pay.
  if (!/[\u00c0-\u1fff\u3000-\uffff]/.test(text)) return text.match(/[A-Za-z\d]+/g)?.flatMap(identifierParts) ?? [];
  const plain = text.normalize("NFKD").replace(optionalMarks, "").normalize("NFC");
  return (plain.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? []).flatMap((run) =>
    run.split(unspaced).flatMap((piece, i) => (i % 2 ? characterPairs(piece) : piece ? identifierParts(piece) : [])),
  );
}

/** A word of two humps is also kept whole, so that `GitHub` meets `github`. */
function identifierParts(word: string): string | string[] {
  const whole = word.toLowerCase();
  if (whole === word) return whole;
  const parts = word.split(humps).map((part) => part.toLowerCase());
  return parts.length === 2 ? [...parts, whole] : parts;
}

function characterPairs(run: string): string[] {
  const pairs = Array.from({ length: Math.max(1, run.length - 1) }, (_, i) => run.slice(i, i + 2));
  // Hiragana alone spells grammar.
  return pairs.filter((pair) => !/^[\u3040-\u309f]+$/.test(pair));
}

/** Drops English endings, the vowel endings of Cyrillic and Greek, and the Arabic article. */
export function stemOf(word: string): string {
  if (word.charCodeAt(0) < 0x250) return stem(word);
  return word.replace(/(?<=...)[аеиоуыьэюяіαεηιουως]+$|^[وب]?ال(?=...)/, "");
}

/** A rough stem for any language, which stands in for a word that the catalogue has only in other forms. */
export const rootOf = (stem: string): string | undefined => (stem.length >= 5 ? `${stem.slice(0, 5)}*` : undefined);

export const pairOf = (first: string, second: string): string => `${first} ${second}`;
