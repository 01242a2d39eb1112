import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { extname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";

/** The folder that holds this package's `shared/`, `functions/` and `tools/`, as source or compiled. */
export const packageFolder = fileURLToPath(new URL("../..", import.meta.url));

/** What the path of each module in `shared/` starts with. */
export const library = join(packageFolder, "shared", sep);

/** One of this package's modules, given without its extension. */
export const packageModule = (path: string): string => join(packageFolder, path + extname(import.meta.url));

/** For a generated entry, which errors do not name. As `.mjs` it imports CommonJS the way that Node does. */
export const entryName = "toolround-entry.mjs";

/** Resolves a path as a shell would have, had it not been in quotes, a list or a config file. */
export const resolvePath = (from: string, path: string): string =>
  resolve(
    from,
    path.replace(/^~(?=$|[/\\])/, () => homedir()),
  );

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

/** How a path is shown: from the folder if it lies there, else whole. */
export const shownFrom = (folder: string, path: string): string =>
  (isInside(folder, path) ? relative(folder, path) : path).replaceAll(sep, "/");

/** The first of the names that exists, in the first of the folders that has one. */
export const findFile = (folders: string[], ...names: string[]): string | undefined =>
  folders.flatMap((folder) => names.map((name) => join(folder, name))).find((path) => existsSync(path));
