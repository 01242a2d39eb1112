import { type Env, variable } from "../runtime/identity.ts";
import { deepMerge } from "../util/json.ts";
import { Problem } from "../util/problem.ts";
import type { Config } from "./config.ts";
import { defaultLimits } from "./limits.ts";

/** Turns a variable's text into a setting, or throws what it should have been. */
type Reader = (text: string) => unknown;

const text: Reader = (value) => value;

const list: Reader = (value) => value.split(",").flatMap((item) => item.trim() || []);

const oneOf =
  (choices: Record<string, unknown>): Reader =>
  (value) => {
    if (Object.hasOwn(choices, value.toLowerCase())) return choices[value.toLowerCase()];
    throw new Error(`one of ${Object.keys(choices).join(", ")}`);
  };

const flag = oneOf({ true: true, false: false, 1: true, 0: false });

const number: Reader = (value) => {
  if (Number(value) >= 0) return Number(value);
  throw new Error("a number");
};

const duration: Reader = (value) => Number(value) || value;

const readers: Record<string, Reader> = {
  model: text,
  fallbacks: list,
  instructions: text,
  parallelCalls: flag,
  publicUrl: text,
  retention: duration,
  skills: text,
  verbose: flag,
  debug: flag,
  mcp: flag,
  "modelOptions.maxTokens": number,
  "modelOptions.temperature": number,
  "modelOptions.reasoning": oneOf({ none: "none", low: "low", medium: "medium", high: "high", max: "max" }),
  "modelOptions.stream": flag,
  "modelOptions.cache": flag,
  "auth.jwt.issuer": text,
  "auth.jwt.audience": text,
  "auth.jwt.jwksUrl": text,
  "auth.jwt.secretEnv": text,
  "auth.jwt.claims": list,
  "cors.origins": list,
  "tools.paths": list,
  "tools.require": list,
  "tools.allowed": list,
  "tools.rejected": list,
  "tools.approval": oneOf({ ask: "ask", approve: "approve", deny: "deny" }),
  "tools.autoFilter": flag,
  "tools.findTools": flag,
  ...Object.fromEntries(
    Object.entries(defaultLimits).map(([name, value]) => [
      `limits.${name}`,
      typeof value === "string" ? duration : number,
    ]),
  ),
};

/** `tools.autoFilter` is set by `TOOLROUND_TOOLS__AUTO_FILTER`. */
const variableFor = (path: string) => `TOOLROUND_${path.replace(/[A-Z]/g, "_$&").replaceAll(".", "__").toUpperCase()}`;

/** The setting behind each variable. */
export const settingVariables = new Map(Object.keys(readers).map((path) => [variableFor(path), path]));

/** The settings that `TOOLROUND_…` variables give. */
export function configFromEnvironment(env: Env): Config {
  let config: Config = {};
  for (const name of Object.keys(env)) {
    const path = settingVariables.get(name);
    // A mistyped name could leave a restriction off without anyone noticing.
    if (!path && /^TOOLROUND_.*__/.test(name)) throw new Problem("not_configured", `${name} is not a setting.`);
    if (!path) continue;
    // Wrangler passes numbers, booleans and arrays from `[vars]` as they are. An empty list still means "none".
    const value = variable({ [name]: String(env[name] ?? "") }, name);
    if (value === undefined && (readers[path] !== list || env[name] === undefined)) continue;
    const layer = path.split(".").reduceRight((inner, key) => ({ [key]: inner }), read(name, path, value ?? ""));
    config = deepMerge(config, layer as Config);
  }
  return config;
}

function read(name: string, path: string, value: string): unknown {
  try {
    return readers[path]?.(value);
  } catch (expected) {
    throw new Problem("not_configured", `${name} must be ${(expected as Error).message}.`);
  }
}
