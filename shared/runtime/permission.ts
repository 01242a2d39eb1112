import type { ToolPolicy } from "../config/config.ts";
import { permittedBy } from "../selection/lists.ts";
import type { Catalog } from "../selection/offer-types.ts";
import { stackOf } from "../util/errors.ts";
import { within } from "../util/within.ts";
import type { CatalogTool } from "./app.ts";
import type { Caller } from "./identity.ts";
import type { Runtime } from "./runtime.ts";

export interface Standing {
  agent: string;
  /** The conversation's. */
  owner: string;
  caller: Caller;
  narrowing?: ToolPolicy;
  /** How many leads are above the conversation. */
  depth?: number;
}

const none: ToolPolicy = { allowed: [] };

/** Each unavailable tool is logged once, not on every turn. */
const reported = new WeakSet<CatalogTool>();

/** The catalogue as narrowed by the deployment, the agent and the request. */
export function catalogOf(runtime: Runtime, { agent: name, owner, caller, narrowing, depth = 0 }: Standing): Catalog {
  const { app, env, settings } = runtime;
  const agent = settings.agents.get(name);
  // A webhook's text comes from strangers, so its agent gets only the tools that it lists.
  const isClosed = !agent || (owner.startsWith("webhook:") && !agent.tools?.allowed);
  const passes = permittedBy(settings.tools, isClosed ? none : agent.tools, narrowing);
  // A crew multiplies spending.
  const mayLead = (caller.kind === "operator" || agent?.crew === true) && depth < settings.limits.crewDepth;
  const answers = new Map<CatalogTool, Promise<boolean>>();
  return {
    app,
    env,
    clock: runtime.clock,
    log: runtime.log,
    settings: settings.tools,
    permitted: (tool) => tool.load !== undefined && passes(tool.name) && (mayLead || !tool.crew),
    async available(tool) {
      if (!tool.conditional) return true;
      const answer = answers.get(tool) ?? isAvailable(runtime, tool, caller);
      answers.set(tool, answer);
      return answer;
    },
  };
}

async function isAvailable(
  { env, clock, settings, log }: Runtime,
  entry: CatalogTool,
  caller: Caller,
): Promise<boolean> {
  try {
    const tool = await entry.load?.();
    if (await within(clock, settings.limits.toolTime, () => tool?.available?.(env, caller))) return true;
    if (!reported.has(entry)) log({ level: "info", event: "tool_unavailable", tool: entry.name, needs: tool?.needs });
    reported.add(entry);
  } catch (error) {
    log({ level: "error", event: "tool_unavailable", tool: entry.name, error: stackOf(error) });
  }
  return false;
}
