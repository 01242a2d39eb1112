import { defineTool, parameter } from "toolround";

const WORDLIKE = /[\p{L}\p{N}]/u;
/** Scripts that put no spaces between words, which only a dictionary can split. */
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]/u;

export default defineTool({
  description: "Count the words, characters, lines and sentences of a text, in any language.",
  examples: ["How many words are in this paragraph?", "Is this post under 280 characters?", "How long is my essay?"],
  parameters: { text: parameter("The text to count.", { maxLength: 200_000 }) },
  idempotent: true,
  execute: ({ text }) => ({
    words: countWords(text),
    characters: count(segmenter("grapheme"), text),
    lines: text ? text.replace(/(\r\n?|\n)$/, "").split(/\r\n?|\n/).length : 0,
    sentences: count(segmenter("sentence"), withoutFalseEnds(text), WORDLIKE),
  }),
});

const segmenter = (granularity: Intl.SegmenterOptions["granularity"]) => new Intl.Segmenter("en", { granularity });

function count(by: Intl.Segmenter, text: string, wanted?: RegExp): number {
  let total = 0;
  for (const { segment } of by.segment(text)) if (!wanted || wanted.test(segment)) total++;
  return total;
}

/** As in a word processor, "well-known" and an address are one word each. */
function countWords(text: string): number {
  const byWord = segmenter("word");
  let total = 0;
  for (const run of text.split(/[\s—፡\u200b]+/)) {
    total += UNSPACED.test(run) ? count(byWord, run, WORDLIKE) : Number(WORDLIKE.test(run));
  }
  return total;
}

/** Unicode's rules would end a sentence at "Dr." and wherever a line was wrapped. */
const withoutFalseEnds = (text: string) =>
  text.replace(/\b(Mr|Mrs|Ms|Dr|Prof|vs|e\.g|i\.e)\./g, "$1").replace(/\r?\n(?=[ \t]*\p{Ll})/gu, " ");
