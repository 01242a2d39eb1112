import { type Agent, defaultAgent, type Settings } from "../config/settings.ts";
import type { Caller } from "../runtime/identity.ts";
import { catalogOf } from "../runtime/permission.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { sameJson } from "../util/json.ts";
import { Problem } from "../util/problem.ts";
import type { Message } from "./history.ts";
import type { Log } from "./log.ts";
import type { NewMessage } from "./send.ts";

/** In one message. */
export const maxFiles = 20;

export function assertConversationId(id: string): void {
  if (/^[A-Za-z0-9_-][\w.:@-]{0,127}$/.test(id)) return;
  throw new Problem(
    "invalid_id",
    "A conversation id is 1 to 128 letters, digits and _ - . : @, not starting with . : or @.",
  );
}

/** Throws if the message may not be added. Gives the earlier message if this one repeats it. */
export function admit(runtime: Runtime, log: Log, message: NewMessage): Message | undefined {
  const { agenda, history } = log.conversation;
  const earlier = message.key === undefined ? undefined : history.keys.get(message.key);
  if (earlier && repeats(message, earlier)) return earlier;
  if (earlier) throw new Problem("idempotency_key_reused", "This Idempotency-Key was used for another message.");

  const agent = reachableAgent(runtime.settings, message.agent ?? (history.agent || defaultAgent), message.caller);
  if (agenda.incarnation && agent.name !== history.agent)
    throw new Problem("agent_mismatch", `This conversation is with the agent "${history.agent}". Start another.`);
  assertSteeringAllowed(runtime, log, agent, message);

  const { waitingMessages, conversationCharacters } = runtime.settings.limits;
  if (log.size + message.text.length > conversationCharacters)
    throw new Problem(
      "too_large",
      `This conversation is full at ${conversationCharacters} characters (limits.conversationCharacters). Start another.`,
    );
  if (agenda.queue.length < waitingMessages) return undefined;
  throw new Problem("queue_full", `${waitingMessages} messages are waiting already (limits.waitingMessages).`, {
    retryAfter: 5,
  });
}

function repeats({ caller, text, files = [] }: NewMessage, { sent }: Message): boolean {
  // A sender's retry of a webhook is the same delivery, whatever `toMessage` makes of it now.
  if (caller.kind === "webhook") return true;
  const stored = (sent.files ?? []).map(({ name, size }) => [name, size]);
  return (
    text === sent.text &&
    sameJson(
      stored,
      files.map(({ name, bytes }) => [name, bytes.length]),
    )
  );
}

/** A request can narrow what its agent does, never widen it. */
function assertSteeringAllowed(runtime: Runtime, log: Log, agent: Agent, message: NewMessage): void {
  const { toolChoice = agent.toolChoice, parallelCalls, output, caller, tools } = message;
  const isFixed = {
    toolChoice:
      agent.toolChoice &&
      agent.toolChoice !== "auto" &&
      toolChoice !== "none" &&
      !sameJson(toolChoice, agent.toolChoice),
    parallelCalls: parallelCalls && agent.parallelCalls === false,
    output: output && agent.output,
  };
  for (const [field, fixed] of Object.entries(isFixed))
    if (fixed && caller.kind !== "operator")
      throw new Problem("invalid_request", `${field} is fixed by the agent "${agent.name}".`);

  if (typeof message.toolChoice !== "object") return;
  const forced = runtime.findTool(message.toolChoice.tool);
  if (
    !forced ||
    !catalogOf(runtime, { agent: agent.name, owner: log.key.owner, caller, narrowing: tools }).permitted(forced)
  )
    throw new Problem("invalid_request", "toolChoice.tool names no tool that may be used.");
}

export const reachableAgents = (settings: Settings, caller: Caller): Agent[] =>
  [...settings.agents.values()].filter(
    (agent) => caller.kind !== "user" || agent.public || agent.name === defaultAgent,
  );

/** To an end user, a private agent looks like one that does not exist. */
export function reachableAgent(settings: Settings, name: string, caller: Caller): Agent {
  const agents = reachableAgents(settings, caller);
  const agent = agents.find((candidate) => candidate.name === name);
  if (agent) return agent;
  const names = agents.map((candidate) => candidate.name).join(", ");
  throw new Problem("unknown_agent", `There is no agent ${JSON.stringify(name.slice(0, 80))}. Use one of: ${names}.`);
}
