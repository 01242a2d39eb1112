import { distance } from "fastest-levenshtein";
import { UsageError } from "../command.ts";

const sorted = (word: string) => [...word].sort().join("");

const isNear = (typed: string, name: string): boolean =>
  distance(typed, name) <= 1 || sorted(typed) === sorted(name) || typed.slice(0, 6) === name.slice(0, 6);

/** Keeps what was probably meant as a command from going to a model as a prompt. */
export function refuseMistyped(word: string | undefined, flags: { rawName: string }[], commands: string[]): void {
  for (const { rawName } of flags) {
    const meant = commands.find((name) => name.startsWith("--") && isNear(rawName, name));
    if (meant) throw new UsageError(`Unknown flag ${rawName}. Did you mean "${meant}"?`);
  }
  if (word === undefined || /\s/.test(word)) return;
  const typed = word.toLowerCase();
  // "what" is one letter from "chat", so a flag's name must match exactly.
  const meant = commands.find((name) => (name.startsWith("--") ? name === `--${typed}` : isNear(typed, name)));
  if (meant)
    throw new UsageError(
      `Unknown command "${word}". Did you mean "${meant}"? To send it as a prompt, put -- before it.`,
    );
}
