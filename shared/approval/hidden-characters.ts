import type { Json } from "../util/json.ts";

// Text can look like one thing and be another. Whoever decides on it is shown the difference.

/** Controls, direction changes, fillers and spaces that pass for the ordinary one. */
const hidden = String.raw`[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\uFFFC]`;
/** Ordinary white space, and what holds an emoji together. */
const harmless = String.raw`[ \t\n]|\r\n|(?<=\p{ExtPict})\uFE0F|(?<=[\p{ExtPict}\p{EMod}]\uFE0F?)\u200D\p{ExtPict}`;
const hiddenRun = new RegExp(`((?:(?!${harmless})${hidden}){1,64})`, "u");

/** Ordinary text at the even positions, and runs of hidden characters at the odd ones. */
export const splitAtHidden = (text: string): string[] => text.split(hiddenRun);

export const hasHidden = (text: string): boolean => hiddenRun.test(text);

export function holdsHidden(value: Json): boolean {
  if (typeof value === "string") return hasHidden(value);
  return (
    typeof value === "object" &&
    Object.entries(value ?? {}).some(([name, item]) => hasHidden(name) || holdsHidden(item))
  );
}

export const codePointsOf = (run: string): string =>
  Array.from(run, (character) => `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`).join(
    " ",
  );

const revealRun = (run: string): string => `[${codePointsOf(run)}]`;

/** For plain text: a right-to-left override becomes `[U+202E]`. */
export const revealHidden = (text: string): string =>
  splitAtHidden(text)
    .map((piece, i) => (i % 2 === 0 ? piece : revealRun(piece)))
    .join("");

/** Undoes `revealHidden(original)` in a copy that has been edited since. */
export function restoreHidden(edited: string, original: string): string {
  const runs = splitAtHidden(original).filter((_, i) => i % 2 === 1);
  const byMark = new Map(runs.map((run) => [revealRun(run), run]));
  return edited.replace(/\[U\+[\dA-FU+ ]+\]/g, (mark) => byMark.get(mark) ?? mark);
}
