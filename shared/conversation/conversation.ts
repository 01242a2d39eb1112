import { type Agenda, applyToAgenda, emptyAgenda } from "./agenda.ts";
import type { Commit, Event } from "./events.ts";
import { applyToHistory, emptyHistory, type History } from "./history.ts";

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
