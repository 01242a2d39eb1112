import { parseArgs } from "node:util";
import { suggest } from "../build/suggest.ts";

export interface Flag {
  help: string;
  /** What the help calls its value. Without it the flag is a switch. */
  value?: string;
  /** Another name for it. */
  alias?: string;
}

export type Flags = Record<string, Flag>;

/** What was typed after the command's name. */
export interface Arguments {
  words: string[];
  has(flag: string): boolean;
  /** The last value given. */
  value(flag: string): string | undefined;
  /** Every value of a repeatable flag. */
  values(flag: string): string[] | undefined;
}

/** Each command's file exports one of these as `command`. */
export interface Command {
  /** What follows `toolround` in the help, such as `match [TEXT]`. */
  usage: string;
  /** Whether it takes words besides flags. */
  takesWords?: boolean;
  flags: Flags;
  /** The process exits when this settles, with the code that it returns, or 0. */
  run(args: Arguments): Promise<number | undefined>;
}

/** A mistake on the command line. It exits with code 2. */
export class UsageError extends Error {}

/** Splits a command line into flags and words, refusing nothing. */
export function tokenize(args: string[], flags: Flags) {
  const options = Object.entries(flags).flatMap(([name, { alias = name, value }]) =>
    [name, alias].map((spelling) => [spelling, { type: value ? "string" : "boolean" } as const] as const),
  );
  return parseArgs({ args, options: Object.fromEntries(options), strict: false, tokens: true }).tokens;
}

export function parseArguments(args: string[], { flags, takesWords }: Command): Arguments {
  const words: string[] = [];
  const given = new Map<string, string[]>();
  for (const token of tokenize(args, flags)) {
    if (token.kind === "positional") words.push(token.value);
    if (token.kind !== "option") continue;
    const [name, flag] = Object.entries(flags).find(([name, { alias }]) => [name, alias].includes(token.name)) ?? [];
    if (!name || !flag) {
      throw new UsageError(
        `Unknown flag ${token.rawName}. ${suggest(
          token.rawName,
          Object.keys(flags).map((known) => `--${known}`),
        )}`,
      );
    }
    const lacksValue = token.value === undefined || (!token.inlineValue && token.value.startsWith("--"));
    if (flag.value && lacksValue) throw new UsageError(`${token.rawName} needs a value: ${flag.value}.`);
    if (!flag.value && token.value !== undefined) throw new UsageError(`${token.rawName} takes no value.`);
    given.set(name, [...(given.get(name) ?? []), token.value ?? ""]);
  }
  if (!takesWords && words.length > 0) throw new UsageError(`Unexpected argument "${words[0]}".`);
  return {
    words,
    has: (flag) => given.has(flag),
    value: (flag) => given.get(flag)?.at(-1),
    values: (flag) => given.get(flag),
  };
}
