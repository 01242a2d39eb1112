import { closest, distance } from "fastest-levenshtein";

/** A sentence that offers the choice nearest to a mistyped word, or else all of them. */
export function suggest(word: string, choices: readonly string[]): string {
  if (choices.length === 0) return "There are none.";
  const nearest = choices.find((choice) => choice.toLowerCase() === word.toLowerCase()) ?? closest(word, choices);
  const isNear = distance(word.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, word.length / 3);
  return isNear ? `Did you mean "${nearest}"?` : `The choices are: ${choices.join(", ")}.`;
}
