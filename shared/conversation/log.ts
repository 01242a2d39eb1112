import type { ConversationKey } from "../runtime/identity.ts";
import type { Clock } from "../runtime/platform.ts";
import type { AppendHint, LogStore, StoredCommit } from "../store/store.ts";
import { retryWhileContended } from "../util/contention.ts";
import {
  applyCommit,
  type Conversation,
  type Decide,
  emptyConversation,
  isTombstone,
  previewAgenda,
} from "./conversation.ts";
import { wakeTime } from "./due.ts";
import { decodeCommit, encodeCommit } from "./encoding.ts";
import type { Commit } from "./events.ts";

export interface LogOptions {
  store: LogStore;
  clock: Clock;
  retention: number | undefined;
}

/**
 * One conversation's log, folded as far as it has been read. It holds only what is stored, so requests can share it, and
 * losing it costs nothing but time.
 */
export class Log {
  readonly key: ConversationKey;
  /** A delete puts a new object here, so whoever holds the old one can tell. */
  conversation: Conversation = emptyConversation();
  /** Where the next commit goes. */
  position = 0;
  /** Characters read, as a measure of memory. */
  size = 0;
  /** Called whenever the fold has moved on. */
  readonly listeners = new Set<() => void>();
  readonly #options: LogOptions;

  constructor(key: ConversationKey, options: LogOptions) {
    this.key = key;
    this.#options = options;
  }

  async refresh(): Promise<void> {
    this.#absorb(await this.#options.store.read(this.key, this.position));
  }

  /** Appends what `decide` chooses, together with the wake time that follows from it. Gives the commit, if any. */
  async commit(decide: Decide, hint?: AppendHint): Promise<Commit | undefined> {
    const { store, clock, retention } = this.#options;
    let commit: Commit | undefined;
    await retryWhileContended(async (isRetry) => {
      if (isRetry) await this.refresh();
      const at = clock.now();
      const events = decide(this.conversation, at);
      commit = events.length > 0 ? { position: this.position, at, events } : undefined;
      if (!commit) return true;
      const stored = encodeCommit(commit);
      const wakeAt = wakeTime(previewAgenda(this.conversation.agenda, commit), retention);
      if (!(await store.append(this.key, stored, wakeAt === undefined ? undefined : Math.max(wakeAt, at), hint)))
        return false;
      this.#absorb([stored]);
      return true;
    });
    return commit;
  }

  /** Waits for a commit after `position`, or for live chunks, which it gives. It may also return for no reason. */
  async watch(position: number, signal: AbortSignal, live?: { round: number; from: number }): Promise<string[]> {
    const chunks = await this.#options.store.watch(this.key, { position, live }, signal);
    if (chunks.length === 0 && this.position === position) await this.refresh();
    return chunks;
  }

  #absorb(stored: StoredCommit[]): void {
    const fresh = stored.filter(({ position }) => position >= this.position);
    if (fresh.length === 0) return;
    const commits = fresh.map(decodeCommit);
    // What precedes a tombstone may be half erased, so it is never folded.
    const tombstone = commits.findLastIndex(isTombstone);
    if (tombstone >= 0) {
      this.conversation = emptyConversation();
      this.size = 0;
    }
    for (const commit of tombstone > 0 ? commits.slice(tombstone) : commits) {
      applyCommit(this.conversation, commit);
      this.position = commit.position + 1;
    }
    for (const { data } of fresh) this.size += data.length;
    for (const listener of this.listeners) listener();
  }
}
