import { existsSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { BuildError } from "./build-error.ts";
import { findFile, resolvePath } from "./paths.ts";

/** Where a project is. */
export interface Location {
  /** Paths in flags and variables start here. */
  cwd: string;
  /** The config file's folder, or else `cwd`. Paths in the config start here. */
  root: string;
  configFile: string | undefined;
}

export const configNames = ["ts", "mts", "js", "mjs"].map((extension) => `toolround.config.${extension}`);

export function locate(folder: string, configPath?: string): Location {
  const cwd = realpathSync(folder);
  const configFile = configPath === undefined ? findFile([cwd], ...configNames) : resolvePath(cwd, configPath);
  if (configFile && !existsSync(configFile)) throw new BuildError(`The config file ${configFile} does not exist.`);
  return { cwd, root: configFile ? realpathSync(dirname(configFile)) : cwd, configFile };
}

/** Finds one of the project's usual files, beside the config or else in the current folder. */
export const findInProject = ({ root, cwd }: Location, ...names: string[]): string | undefined =>
  findFile([root, cwd], ...names);
