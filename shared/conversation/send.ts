import { defaultAgent } from "../config/settings.ts";
import type { ConversationKey } from "../runtime/identity.ts";
import { countMessage } from "../runtime/rate-limit.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { randomId } from "../util/crypto.ts";
import { Problem } from "../util/problem.ts";
import { admit, assertConversationId } from "./admission.ts";
import { attachmentsOf, type NewFile } from "./attachments.ts";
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

/** Stores a message, creating the conversation if need be. When it resolves, the message and its wake-up are durable. */
export async function sendMessage(runtime: Runtime, key: ConversationKey, message: NewMessage): Promise<Sent> {
  assertConversationId(key.id);
  const log = await runtime.open(key);
  const earlier = admit(runtime, log, message);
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
      earlier = admit(runtime, log, message);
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
