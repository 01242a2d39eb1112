import type { HookContext } from "../config/hooks.ts";
import type { Agent } from "../config/settings.ts";
import type { Turn } from "../conversation/agenda.ts";
import type { Message } from "../conversation/history.ts";
import { agentOf } from "../crew/member.ts";
import { messageOf } from "../util/errors.ts";
import { within } from "../util/within.ts";
import type { Lease } from "./lease.ts";
import { TurnError } from "./setback.ts";

/** The turn that a model step works on. */
export interface TurnContext {
  round: Lease;
  agent: Agent;
  message: Message;
  progress: Turn;
}

export function currentTurn(round: Lease): TurnContext {
  const { agenda, history } = round.conversation;
  const agent = agentOf(round.runtime.settings, history);
  if (!agent) throw new TurnError("unknown_agent", `The agent "${history.agent}" is no longer in the config.`);
  if (!agenda.turn || !history.current) throw new Error("A model call was asked for outside a turn.");
  return { round, agent, message: history.current, progress: agenda.turn };
}

export function hookContext({ runtime, log, conversation }: Lease, { sent }: Message): HookContext {
  return { conversation: log.key, agent: conversation.history.agent, caller: sent.caller, env: runtime.env };
}

export async function runModelHook<Result>(
  { runtime }: Lease,
  name: string,
  hook: () => Result,
): Promise<Awaited<Result>> {
  try {
    return await within(runtime.clock, runtime.settings.limits.toolTime, hook);
  } catch (error) {
    throw new TurnError("hook_failed", `The ${name} hook failed: ${messageOf(error)}`, { cause: error });
  }
}
