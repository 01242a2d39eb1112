import { randomBytes } from "node:crypto";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { variable } from "../../shared/runtime/identity.ts";
import { toText } from "../../shared/util/bytes.ts";
import { findInProject, type Location } from "./location.ts";

export type Variables = Record<string, string | undefined>;

export const devVarsFile = (location: Location): string =>
  findInProject(location, ".dev.vars") ?? join(location.root, ".dev.vars");

/** What local commands see: the environment, laid over `.dev.vars`. */
export function localVariables(location: Location, environment: Variables = process.env): Variables {
  return { ...variablesIn(devVarsFile(location)), ...environment };
}

/** The names in `.dev.vars` and in `.dev.vars.example`, which a fresh clone has too. */
export const listedVariables = (location: Location): string[] =>
  Object.keys({ ...variablesIn(devVarsFile(location)), ...variablesIn(findInProject(location, ".dev.vars.example")) });

const variablesIn = (file = ""): Variables => (existsSync(file) ? parseEnv(toText(readFileSync(file))) : {});

/** Makes up the secrets that are not set yet and saves them in `.dev.vars`. Returns their names. */
export function makeLocalSecrets(location: Location, environment: Variables = process.env): string[] {
  const variables = localVariables(location, environment);
  const missing = ["TOOLROUND_API_KEY", "TOOLROUND_SECRET"].filter(
    (name) => !variable(variables, name) && environment[name] === undefined,
  );
  const lines = missing.map((name) => `${name}=${randomBytes(32).toString("base64url")}\n`);
  if (lines.length > 0) {
    appendFileSync(devVarsFile(location), `\n# For local use only. Keep this file out of git.\n${lines.join("")}`, {
      mode: 0o600,
    });
  }
  return missing;
}
