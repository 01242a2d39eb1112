import { existsSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Plugin, RolldownLog } from "rolldown";
import { BuildError, summarize } from "./build-error.ts";
import type { BuildContext } from "./bundle.ts";
import { shownFrom } from "./paths.ts";

/** For a generated entry, which errors do not name. As `.mjs` it imports CommonJS the way that Node does. */
export const entryName = "toolround-entry.mjs";

const importable = /\.([cm]?[jt]sx?|json|txt|md|html|sql)$/;
const computedImport = /^[^/*\n]*\bimport\(\s*(`\.\.?\/[^`]*\$\{|["']\.\.?\/[^"']*["']\s*\+)/m;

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

function describe({ root }: BuildContext, { code, message, id, loc, exporter, frame }: RolldownLog): string {
  const whole = stripVTControlCharacters(message).replace(/^\[\w+\] /, "");
  const unread = whole.match(/^Could not load (.+?)(?: - |\n).*valid UTF-8/s)?.[1];
  const file = unread ? resolve(root, unread) : (id ?? "");
  const shown = shownFrom(root, file);
  if ((unread || code === "PARSE_ERROR") && !importable.test(file))
    return `${shown} cannot be imported. End its name in .txt for its text, or in .bin for its bytes.`;
  if (unread || frame?.includes("\0"))
    return `${shown} ${readFileSync(file).includes(0) ? "is saved as UTF-16" : "is not UTF-8 text"}. Save it as UTF-8.`;
  if (code === "UNRESOLVED_IMPORT" && exporter?.includes("?") && existsSync(exporter))
    return `The bundler cannot read a path with "?" in it. Rename that part of ${exporter}.`;
  if (!loc) return whole.trim();
  const text = code === "UNRESOLVED_IMPORT" ? `Could not resolve "${exporter}"` : headline(whole);
  if (basename(file) !== entryName) return `${shown}:${loc.line}:${loc.column + 1}: ${text}`;
  return code === "UNRESOLVED_IMPORT" ? `${text}. Is it installed?` : text;
}

/** Rolldown draws the code below a message. When it could not resolve an import, only that drawing says why. */
function headline(message: string): string {
  const reason = message.startsWith("Could not resolve") && message.match(/\u2570\u2500+ (.+)/)?.[1];
  return reason || (message.split("\n", 1)[0] ?? "");
}

/** The bundler cannot tell which files such an import means, so it would fail only once it ran. */
export const refuseComputedImports: Plugin = {
  name: "refuse-computed-imports",
  transform: {
    filter: { id: { include: /\.[cm]?[jt]sx?$/, exclude: /node_modules/ }, code: computedImport },
    handler(code) {
      this.error("The path of an import() must be written out in full.", code.search(computedImport));
    },
  },
};
