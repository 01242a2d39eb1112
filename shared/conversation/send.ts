import { defaultAgent, type Settings } from "../config/settings.ts";
import type { Caller, ConversationKey } from "../runtime/identity.ts";
import { countMessage } from "../runtime/rate-limit.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { randomId } from "../util/crypto.ts";
import { Problem } from "../util/problem.ts";
import { attachmentsOf, type NewFile } from "./attachments.ts";
import type { Conversation } from "./conversation.ts";
import type { Event, MessageEvent } from "./events.ts";
import type { Message } from "./history.ts";
import type { Log } from "./log.ts";

export interface NewMessage extends Omit<MessageEvent, "type" | "files"> {
  agent?: string;
  files?: NewFile[];
}

export interface Sent {
  log: Log;
  message: Message;
  /** Its key had been seen, so nothing new was stored. */
  duplicate: boolean;
}

export function assertConversationId(id: string): void {
  if (/^[A-Za-z0-9_-][\w.:@-]{0,127}$/.test(id)) return;
  throw new Problem(
    "invalid_id",
    "A conversation id is 1 to 128 letters, digits and _ - . : @, not starting with . : or @.",
  );
}

/** Stores a message, creating the conversation if need be. When it resolves, the message and its wake-up are durable. */
export async function sendMessage(runtime: Runtime, key: ConversationKey, message: NewMessage): Promise<Sent> {
  assertConversationId(key.id);
  const log = await runtime.open(key);
  const earlier = admit(log.conversation, runtime.settings, message);
  if (earlier) return { log, message: earlier, duplicate: true };
  if (message.caller.kind === "user") await countMessage(runtime, message.caller.owner);
  for (;;) {
    const sent = await store(runtime, log, message);
    if (sent) return sent;
  }
}

/** Gives nothing if the conversation was created or deleted meanwhile, which leaves the files in the wrong place. */
async function store(runtime: Runtime, log: Log, message: NewMessage): Promise<Sent | undefined> {
  const { agent = defaultAgent, files: uploads = [], ...fields } = message;
  const existing = log.conversation.agenda.incarnation?.id;
  const incarnation = existing ?? randomId();
  const attachments = attachmentsOf(runtime.store.attachments, incarnation);
  const files = await Promise.all(uploads.map(attachments.save));
  const event: Event = { type: "message", ...fields, files: files.length > 0 ? files : undefined };

  let earlier: Message | undefined;
  let history = log.conversation.history;
  const commit = await log
    .commit((conversation) => {
      history = conversation.history;
      earlier = admit(conversation, runtime.settings, message);
      if (earlier || conversation.agenda.incarnation?.id !== existing) return [];
      return existing ? [event] : [{ type: "created", incarnation, agent }, event];
    })
    .catch(async (error) => {
      // After any other error the commit may have been stored, and then it needs its files.
      if (error instanceof Problem && error.status < 500) await Promise.all(files.map(attachments.discard));
      throw error;
    });

  if (commit) {
    const stored = history.messages.get(commit.position) ?? { id: commit.position, at: commit.at, sent: event };
    return { log, message: stored, duplicate: false };
  }
  await Promise.all(files.map(attachments.discard));
  return earlier && { log, message: earlier, duplicate: true };
}

/** Throws if the message may not be added. Gives the earlier message if this one repeats it. */
function admit({ agenda, history }: Conversation, settings: Settings, message: NewMessage): Message | undefined {
  const earlier = message.key === undefined ? undefined : history.keys.get(message.key);
  // A sender's retry of a webhook is the same delivery, whatever `toMessage` makes of it now.
  if (earlier && (earlier.sent.text === message.text || message.caller.kind === "webhook")) return earlier;
  if (earlier) throw new Problem("idempotency_key_reused", "This Idempotency-Key was used for another message.");

  if (message.agent !== undefined || !agenda.incarnation)
    assertReachable(settings, message.agent ?? defaultAgent, message.caller);
  else assertReachable(settings, history.agent, message.caller);
  if (agenda.incarnation && message.agent !== undefined && message.agent !== history.agent)
    throw new Problem("agent_mismatch", `This conversation is with the agent "${history.agent}". Start another.`);

  const limit = settings.limits.waitingMessages;
  if (agenda.queue.length < limit) return undefined;
  throw new Problem("queue_full", `${limit} messages are waiting already (limits.waitingMessages).`, { retryAfter: 5 });
}

export function reachableAgents(settings: Settings, caller: Caller): string[] {
  const agents = [...settings.agents.values()];
  return agents
    .filter((agent) => caller.kind !== "user" || agent.public || agent.name === defaultAgent)
    .map(({ name }) => name);
}

/** To an end user, a private agent looks like one that does not exist. */
export function assertReachable(settings: Settings, name: string, caller: Caller): void {
  const names = reachableAgents(settings, caller);
  if (names.includes(name)) return;
  throw new Problem(
    "unknown_agent",
    `There is no agent ${JSON.stringify(name.slice(0, 80))}. Use one of: ${names.join(", ")}.`,
  );
}
