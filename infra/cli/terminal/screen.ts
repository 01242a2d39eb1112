import { styleText } from "node:util";
import { printable } from "../output.ts";

type Style = Parameters<typeof styleText>[0];

let isMidLine = false;

/** Ends the line on which an answer stopped. */
export function endLine(): void {
  if (isMidLine) process.stdout.write("\n");
  isMidLine = false;
}

/** The answer is all that goes to standard output. */
export function writeAnswer(text: string): void {
  const shown = printable(text);
  if (shown) isMidLine = !shown.endsWith("\n");
  process.stdout.write(shown);
}

export const styled = (style: Style, text: string): string =>
  styleText(style, printable(text), { stream: process.stderr });

/** A line of its own on standard error. */
export function note(text: string, style: Style = "dim"): void {
  endLine();
  console.error(styled(style, text));
}

/** The start of a text, on one line. */
export function excerpt(text: string, length: number): string {
  const line = text.slice(0, length).toWellFormed().replace(/\s+/g, " ").trim();
  return text.length > length ? `${line}…` : line;
}
