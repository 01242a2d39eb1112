import { stem } from "porter2";

/** The terms of a text, in order. */
export function termsIn(text: string): string[] {
  const words =
    text
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[\p{L}\p{N}]{2,}/gu) ?? [];
  return words.map(stem);
}
