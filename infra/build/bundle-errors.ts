import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { RolldownLog } from "rolldown";
import type { ESTree } from "rolldown/utils";
import { BuildError, summarize } from "./build-error.ts";
import type { BuildContext } from "./bundle.ts";
import { isImportable } from "./file-kinds.ts";
import { entryName, findFile, shownFrom } from "./paths.ts";
import { parse, textOf, visit } from "./syntax.ts";

/** Rolldown only warns of this, and leaves the import to fail at run time. That will do for one whose failure is handled. */
export function isMissingPackage({ code, id = "", exporter }: RolldownLog): boolean {
  if (code !== "UNRESOLVED_IMPORT") return false;
  if (basename(id) === entryName) return true;
  const handled = new Set<string | undefined>();
  visit(parse(readFileSync(id, "utf8"), id), {
    CallExpression({ callee, arguments: { length } }) {
      const method =
        callee.type === "MemberExpression" && callee.property.type === "Identifier" && callee.property.name;
      if (method === "catch" || (method === "then" && length === 2)) handled.add(importedBy(callee));
    },
  });
  return !handled.has(exporter);
}

/** What the `import()` at the start of a chain of calls asks for. */
function importedBy(node: ESTree.Node): string | undefined {
  if (node.type === "CallExpression") return importedBy(node.callee);
  if (node.type === "MemberExpression") return importedBy(node.object);
  return node.type === "ImportExpression" ? textOf(node.source) : undefined;
}

/** The bundler's errors as one that names the user's files. It also reports the inputs whose change may cure them. */
export function bundleFailure(context: BuildContext, errors: RolldownLog[]): BuildError {
  for (const { code, id, exporter } of errors) {
    if (code !== "UNRESOLVED_IMPORT" || !id || !exporter?.startsWith(".")) continue;
    // The cure for a missing file is a new one of that name, or a script beside it with an extension added.
    const sought = join(id, "..", exporter);
    for (const path of [sought, dirname(sought)]) context.onInput?.(path);
  }
  return new BuildError(summarize(errors.map((error) => describe(context, error))));
}

function describe({ root }: BuildContext, error: RolldownLog): string {
  const { code, message, id = "", loc, exporter, frame } = error;
  const whole = stripVTControlCharacters(message).replace(/^\[\w+\] /, "");
  const unread = whole.match(/^Could not load (.+?)(?: - |\n).*valid UTF-8/s)?.[1];
  const file = unread ? resolve(root, unread) : id;
  const shown = shownFrom(root, file);
  if (file.endsWith(".node")) return `${shown} is a native addon, which cannot be bundled.`;
  if ((unread || code === "PARSE_ERROR") && !isImportable(file))
    return `${shown} cannot be imported. End its name in .txt for its text, or in .bin for its bytes.`;
  if (unread || frame?.includes("\0"))
    return `${shown} ${readFileSync(file).includes(0) ? "is saved as UTF-16" : "is not UTF-8 text"}. Save it as UTF-8.`;
  if (code === "UNRESOLVED_IMPORT" && exporter?.includes("?") && existsSync(exporter))
    return `The bundler cannot read a path with "?" in it. Rename that part of ${exporter}.`;
  if (!loc) return whole.trim();
  const text = code === "UNRESOLVED_IMPORT" ? `Could not resolve "${exporter}"` : headline(whole);
  if (basename(file) !== entryName) return `${shown}:${loc.line}:${loc.column + 1}: ${text}${hint(root, error)}`;
  return code === "UNRESOLVED_IMPORT" ? `${text}. Is it installed?` : text;
}

/** For code that `tsc` may well accept. */
function hint(root: string, { code, id = "", exporter = "" }: RolldownLog): string {
  if (code === "MISSING_EXPORT" && /\.[cm]?tsx?$/.test(id)) return " If it is a type, write `type` before its name.";
  if (code !== "UNRESOLVED_IMPORT" || exporter.startsWith(".")) return "";
  const tsconfig = findFile([root], "tsconfig.json");
  const hasPaths = tsconfig && /"(paths|baseUrl)"/.test(readFileSync(tsconfig, "utf8"));
  return hasPaths
    ? ". If it is one of tsconfig.json's paths, see that its `include` covers this file, with `allowJs` for JavaScript."
    : "";
}

/** Rolldown draws the code below a message. When it could not resolve an import, only that drawing says why. */
function headline(message: string): string {
  const reason = message.startsWith("Could not resolve") && message.match(/\u2570\u2500+ (.+)/)?.[1];
  return reason || (message.split("\n", 1)[0] ?? "");
}
