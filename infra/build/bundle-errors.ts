import { readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { RolldownLog } from "rolldown";
import { BuildError, summarize } from "./build-error.ts";
import type { BuildContext } from "./bundle.ts";
import { shownFrom } from "./paths.ts";

/** For a generated entry, which errors do not name. As `.mjs` it imports CommonJS the way that Node does. */
export const entryName = "toolround-entry.mjs";

/** Rolldown only warns of this, and leaves the import to fail at run time. That will do for one with a `catch`. */
export function isMissingPackage({ code, id = "", exporter }: RolldownLog): boolean {
  if (code !== "UNRESOLVED_IMPORT") return false;
  if (basename(id) === entryName) return true;
  const caught = readFileSync(id, "utf8").matchAll(/\bimport\(\s*["'`](.+?)["'`]\s*\)\s*\.catch\(/g);
  return !caught.some(([, name]) => name === exporter);
}

/** The bundler's errors as one that names the user's files. It also reports the inputs whose change may cure them. */
export function bundleFailure(context: BuildContext, errors: RolldownLog[]): BuildError {
  for (const { code, id, exporter } of errors) {
    // The cure for a missing file is a new one in the folder where it was sought.
    if (code === "UNRESOLVED_IMPORT" && id && exporter?.startsWith("."))
      context.onInput?.(join(id, "..", exporter, ".."));
  }
  return new BuildError(summarize(errors.map((error) => describe(context, error))));
}

function describe({ root }: BuildContext, { code, message, id, loc, exporter }: RolldownLog): string {
  const whole = stripVTControlCharacters(message).replace(/^\[\w+\] /, "");
  const unread = whole.match(/^Could not load (.+?)(?: - |\n)/)?.[1];
  if (unread && whole.includes("valid UTF-8")) return encodingProblem(root, resolve(root, unread));
  const text = code === "UNRESOLVED_IMPORT" ? `Could not resolve "${exporter}"` : (whole.split("\n", 1)[0] ?? "");
  if (!id || !loc) return whole.trim();
  if (basename(id) === entryName) return code === "UNRESOLVED_IMPORT" ? `${text}. Is it installed?` : whole.trim();
  return `${shownFrom(root, id)}:${loc.line}:${loc.column + 1}: ${text}`;
}

function encodingProblem(root: string, file: string): string {
  const found = readFileSync(file).includes(0) ? "is saved as UTF-16" : "is not UTF-8 text";
  return `${shownFrom(root, file)} ${found}. Save it as UTF-8.`;
}
