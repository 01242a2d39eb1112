import { inspect, styleText } from "node:util";
import { ToolroundError } from "../../shared/client/error.ts";
import { Problem } from "../../shared/util/problem.ts";
import { BuildError } from "../build/build-error.ts";
import { UsageError } from "./command.ts";

/** Takes out the characters by which text from a tool or a model could steer the terminal. */
export const printable = (text: string): string => text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "");

const label = (color: "red" | "yellow", word: string) => styleText([color, "bold"], word, { stream: process.stderr });

export const warn = (text: string): void => console.error(`${label("yellow", "warning:")} ${printable(text)}`);

export const printError = (error: unknown): void => console.error(label("red", "error:"), printable(explain(error)));

/** A user's mistake as its message, and anything unforeseen with its stack. */
function explain(error: unknown): string {
  if (error instanceof ToolroundError && error.code === "unauthorized")
    return "The server refused the key in TOOLROUND_API_KEY.";
  const foreseen = [BuildError, UsageError, Problem, ToolroundError];
  // Node's errors about files name the path and the cause.
  const isPlain = error instanceof Error && ("syscall" in error || foreseen.some((kind) => error instanceof kind));
  return isPlain ? error.message : inspect(error);
}

/** Lines of two aligned columns. */
export function columns(rows: (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n");
}
