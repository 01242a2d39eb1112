import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { findPackageJSON } from "node:module";
import { dirname, join } from "node:path";
import type { Secrets } from "../../functions/lambda/secrets-source.ts";
import type { Env } from "../../shared/runtime/identity.ts";
import { BuildError } from "../build/build-error.ts";
import type { Location } from "../build/location.ts";
import { packageFolder } from "../build/paths.ts";
import type { Project } from "../build/project.ts";

/** A platform to deploy to. */
export interface Target {
  /** The variables that the platform or its config gives the app. This asks no account. */
  plainVariables(): Promise<Env>;
  /** The secrets that the account already holds. */
  storedSecrets(): Promise<Secrets>;
  /** Builds, and unless it is a dry run, stores the secrets and deploys. Gives the exit code. */
  ship(project: Project, options: { secrets: Secrets; dryRun: boolean }): Promise<number>;
}

/** A program of an npm package: the project's own copy, or else the one installed with Toolround. */
export function findProgram({ root }: Location, packageName: string, program: string) {
  const manifest = [root, packageFolder].map((folder) => manifestFrom(folder, packageName)).find(Boolean);
  if (!manifest) throw new BuildError(`This needs more packages. Run: npm install --save-dev ${packageName}`);
  const script = join(dirname(manifest), JSON.parse(readFileSync(manifest, "utf8")).bin[program]);
  return (args: string[], options?: SpawnSyncOptions) =>
    spawnSync(process.execPath, [script, ...args], { cwd: root, stdio: "inherit", ...options, encoding: "utf8" });
}

function manifestFrom(folder: string, packageName: string): string | undefined {
  try {
    return findPackageJSON(packageName, join(folder, "index.js"));
  } catch {
    return undefined;
  }
}
