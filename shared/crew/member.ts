import type { Agent, Settings } from "../config/settings.ts";
import type { History } from "../conversation/history.ts";

/** No client can choose an id that starts like this. */
const prefix = "~";

/** The id of the nth conversation that a lead has had for its crew. It has the lead's owner. */
export const crewmateId = (incarnation: string, index: number): string => `${prefix}${incarnation}.${index}`;

export const isCrewmateId = (id: string): boolean => /^~[\w-]{16}\.\d{1,9}$/.test(id);

/** A conversation's agent. A crewmate has its lead's, and so its tools and approvals, with a model and instructions of its own. */
export function agentOf(settings: Settings, { agent: name, member }: History): Agent | undefined {
  const agent = settings.agents.get(name);
  if (!agent || !member) return agent;
  const { model, instructions } = member;
  return {
    ...agent,
    model: model ?? agent.model,
    instructions,
    output: undefined,
    toolChoice: undefined,
    onTurnEnd: undefined,
  };
}
