import type { Env } from "../runtime/identity.ts";
import { type Duration, toMilliseconds } from "../util/duration.ts";
import { messageOf } from "../util/errors.ts";
import { deepMerge } from "../util/json.ts";
import { Problem } from "../util/problem.ts";
import type { AgentConfig, Config, ToolsConfig } from "./config.ts";
import { configFromEnvironment } from "./environment.ts";
import { defaultLimits, type LimitName, type Limits } from "./limits.ts";

/** An agent with the top-level settings filled in. Its `tools` narrow the deployment's. */
export interface Agent extends AgentConfig {
  name: string;
}

/** The config with its defaults, the environment and the flags laid over one another. */
export interface Settings extends Omit<Config, "tools" | "agents" | "limits" | "retention"> {
  tools: ToolsConfig;
  agents: ReadonlyMap<string, Agent>;
  limits: Limits;
  retention?: number;
}

export const defaultAgent = "default";

export function resolveSettings(file: Config, env: Env, flags?: Config): Settings {
  const config = deepMerge(deepMerge(file, configFromEnvironment(env)), flags);
  const { model, fallbacks, instructions, toolChoice, parallelCalls, hooks, onTurnEnd } = config;
  const inherited = { model, fallbacks, instructions, toolChoice, parallelCalls, hooks, onTurnEnd };
  const agents = Object.entries<AgentConfig>({ [defaultAgent]: {}, ...config.agents }).map(([name, agent]) => {
    const modelOptions = deepMerge(config.modelOptions ?? {}, agent.modelOptions);
    return [name, { ...inherited, ...agent, modelOptions, name }] as const;
  });
  return {
    ...config,
    tools: config.tools ?? {},
    agents: new Map(agents),
    limits: resolveLimits(config),
    retention: config.retention === undefined ? undefined : milliseconds("retention", config.retention),
  };
}

function resolveLimits(config: Config): Limits {
  const limits = Object.entries(defaultLimits).map(([name, fallback]) => {
    const value = config.limits?.[name as LimitName] ?? fallback;
    return [name, typeof fallback === "string" ? milliseconds(`limits.${name}`, value) : value];
  });
  return Object.fromEntries(limits);
}

function milliseconds(setting: string, duration: Duration): number {
  try {
    return toMilliseconds(duration);
  } catch (error) {
    throw new Problem("not_configured", `${setting}: ${messageOf(error)}`);
  }
}
