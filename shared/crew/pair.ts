import type { Conversation } from "../conversation/conversation.ts";
import type { Message } from "../conversation/history.ts";
import type { Runtime } from "../runtime/runtime.ts";

/** A lead and one of its crewmates. A task is a call in the first, and a message whose key is that call's id in the second. */
export interface Pair {
  runtime: Runtime;
  lead: Conversation;
  mate: Conversation;
  leadId: string;
  mateId: string;
}

/** The crewmate's messages on which work remains. */
export function openTasks({ agenda, history }: Conversation): Message[] {
  const ids = [agenda.turn?.message, agenda.revisit, ...agenda.calls.map(({ message }) => message), ...agenda.queue];
  return [...new Set(ids)].flatMap((id) => (id !== undefined && history.messages.get(id)) || []);
}
