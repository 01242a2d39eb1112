import { readFileSync, statSync } from "node:fs";
import { sep } from "node:path";
import { type Env, variable } from "../../shared/runtime/identity.ts";
import { listedVariables } from "../build/local-variables.ts";
import { library, shownFrom } from "../build/paths.ts";
import type { Project } from "../build/project.ts";

const isOwnFile = (path: string) =>
  !path.startsWith(library) &&
  !path.split(sep).includes("node_modules") &&
  statSync(path, { throwIfNoEntry: false })?.isFile();

/**
 * Variables that tools may need and the deployment lacks, each with a file that mentions it. Code may read any name, so
 * only those are looked for that `.dev.vars` or `.dev.vars.example` lists.
 */
export function lackedByTools(project: Project, inputs: Iterable<string>, env: Env): Map<string, string> {
  const lacked = listedVariables(project).filter((name) => !name.startsWith("TOOLROUND_") && !variable(env, name));
  const toolFiles = project.tools.map(({ file }) => file);
  const files = lacked.length > 0 ? new Set([...toolFiles, ...[...inputs].filter(isOwnFile)]) : [];
  const found = new Map<string, string>();
  for (const file of files) {
    const words = new Set(readFileSync(file, "utf8").match(/\w+/g));
    for (const name of lacked) if (words.has(name) && !found.has(name)) found.set(name, shownFrom(project.cwd, file));
  }
  return found;
}
