import { readdirSync, realpathSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { BuildError } from "./build-error.ts";
import type { BuildContext } from "./bundle.ts";
import { scriptFile } from "./file-kinds.ts";
import { packageFolder, packageModule, shownFrom } from "./paths.ts";

/** A module that may export tools. */
export interface Source {
  /** A file's real path, or a package's name. */
  specifier: string;
  /** How listings and errors name it. */
  label: string;
  /** Asked for by name, so it is a mistake if it holds no tool. */
  named: boolean;
  /** The text of a module that the build makes up. Its specifier is then relative to the app's folder. */
  code?: string;
}

const passedOver = /^[._]|\.(test|spec|test-d|config|d)\.[^.]+$/;

/** The modules behind absolute paths and package names, each once. */
export function findSources(context: BuildContext, paths: string[], packages: string[]): Source[] {
  const fromPaths = paths.flatMap((path) => filesAt(context, path, (file) => shownFrom(context.root, file)));
  const fromPackages = packages.flatMap((name): Source[] => {
    const [, builtIn] = name.match(/^toolround\/(tools(\/.+)?)$/) ?? [];
    if (!builtIn) return [{ specifier: name, label: name, named: true }];
    return filesAt(context, builtIn === "tools" ? join(packageFolder, builtIn) : packageModule(builtIn), () => name);
  });
  const unique = new Map<string, Source>();
  for (const source of [...fromPaths, ...fromPackages]) {
    if (!unique.has(source.specifier)) unique.set(source.specifier, source);
  }
  return [...unique.values()];
}

function filesAt(context: BuildContext, path: string, labelOf: (file: string) => string): Source[] {
  context.onInput?.(path);
  const sourceAt = (file: string, named: boolean) => ({ specifier: realpathSync(file), label: labelOf(file), named });
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) throw new BuildError(`No tools can be loaded from ${labelOf(path)}: ${path} does not exist.`);
  if (!found.isDirectory()) {
    if (scriptFile.test(basename(path))) return [sourceAt(path, true)];
    throw new BuildError(`${labelOf(path)} is not a TypeScript or JavaScript file.`);
  }
  const names = readdirSync(path).filter((name) => scriptFile.test(name) && !passedOver.test(name));
  const files = names.sort().map((name) => join(path, name));
  return files.filter((file) => !statSync(file).isDirectory()).map((file) => sourceAt(file, false));
}
