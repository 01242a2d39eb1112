import { type Agenda, applyToAgenda, emptyAgenda } from "./agenda.ts";
import type { Commit, Event } from "./events.ts";
import { emptyHistory, type History, type Message } from "./history.ts";
import { applyToHistory } from "./record.ts";

/** The fold of a log, from its start or from its last tombstone. */
export interface Conversation {
  agenda: Agenda;
  history: History;
  commits: Commit[];
}

/** Chooses the events to append. It must be pure, because it runs again whenever another writer gets in first. */
export type Decide = (conversation: Conversation, now: number) => Event[];

export const emptyConversation = (): Conversation => ({ agenda: emptyAgenda(), history: emptyHistory(), commits: [] });

export const isTombstone = (commit: Commit): boolean => commit.events[0]?.type === "deleted";

export function applyCommit(conversation: Conversation, commit: Commit): void {
  conversation.commits.push(commit);
  for (const event of commit.events) {
    applyToAgenda(conversation.agenda, event, commit);
    applyToHistory(conversation.history, event, commit);
  }
}

/** The agenda as it will be once the commit is stored. */
export function previewAgenda(agenda: Agenda, commit: Commit): Agenda {
  const preview = { ...agenda };
  for (const event of commit.events) applyToAgenda(preview, event, commit);
  return preview;
}

/** Our own id for a call of the reply that is about to be stored. Providers reuse theirs. */
export const nextCallId = ({ agenda, history }: Conversation, index: number): string =>
  `${agenda.incarnation?.id}_${history.calls.size + index}`;

/** The tools with a call whose outcome is unknown, here, in the crew, or, for a task, wherever its lead knew of one. */
export function doubtedTools({ agenda, history }: Conversation, message?: Message): string[] {
  const here = agenda.unknown.flatMap((id) => history.calls.get(id)?.part.name ?? []);
  const inCrew = [...history.crewmates.values()].flatMap(({ doubts }) => doubts);
  return [...new Set([...here, ...inCrew, ...(message?.sent.task?.doubts ?? [])])];
}
