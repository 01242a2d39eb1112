import type { DurableObjectStorage } from "@cloudflare/workers-types";
import type { ConversationKey } from "../../runtime/identity.ts";
import type { AppendHint, LogStore, StoredCommit, WatchCursor } from "../store.ts";
import { Watchers } from "../watchers.ts";

/** A row holds 2 MB, and a character can take two bytes. */
const rowCharacters = 900_000;
const digits = 7;

const rowOf = (position: number) => `c${position.toString(36).padStart(digits, "0")}`;
const positionOf = (row: string) => Number.parseInt(row.slice(1, digits + 1), 36);

/** The log of one conversation, in its Durable Object's key-value storage, with the object's alarm as its wake time. */
export class ObjectLog implements LogStore {
  readonly liveInterval = 20;
  /** The next position. */
  end: number;
  /** The commits before this position are durable. */
  #durable: number;
  readonly #storage: DurableObjectStorage;
  readonly #watchers = new Watchers();

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage;
    const [last] = storage.kv.list({ prefix: "c", reverse: true, limit: 1 });
    this.end = last ? positionOf(last[0]) + 1 : 0;
    this.#durable = this.end;
  }

  /** An alarm is not told whose it is. */
  storedKey(): ConversationKey | undefined {
    return this.#storage.kv.get("key");
  }

  /** Stops after the commit that passes `maxCharacters`. */
  async read(_key: ConversationKey, from: number, maxCharacters = Number.POSITIVE_INFINITY): Promise<StoredCommit[]> {
    const commits: StoredCommit[] = [];
    if (from >= this.end) return commits;
    let characters = 0;
    for (const [row, data] of this.#storage.kv.list<string>({ start: rowOf(from), end: "d" })) {
      const continued = row.length > digits + 1 ? commits.at(-1) : undefined;
      if (continued) continued.data += data;
      else if (characters >= maxCharacters) break;
      else commits.push({ position: positionOf(row), data });
      characters += data.length;
    }
    return commits;
  }

  async append(
    key: ConversationKey,
    { position, data }: StoredCommit,
    wakeAt: number | undefined,
    hint?: AppendHint,
  ): Promise<boolean> {
    if (position !== this.end) return false;
    const storage = this.#storage;
    // With no await between them, these writes are one transaction.
    if (position === 0) storage.kv.put("key", key);
    for (let part = 0; part * rowCharacters < data.length; part++) {
      const row = part === 0 ? rowOf(position) : `${rowOf(position)}.${String(part).padStart(4, "0")}`;
      storage.kv.put(row, data.slice(part * rowCharacters, (part + 1) * rowCharacters));
    }
    const alarm = wakeAt === undefined ? storage.deleteAlarm() : storage.setAlarm(wakeAt);
    this.end++;
    // The output gate would hold back I/O, but not a tool that only computes.
    await Promise.all([alarm, hint?.isFollowed || this.sync()]);
    this.#watchers.notify();
    return true;
  }

  async sync(): Promise<void> {
    const { end } = this;
    if (end <= this.#durable) return;
    await this.#storage.sync();
    this.#durable = Math.max(this.#durable, end);
  }

  async erase(_key: ConversationKey, position: number): Promise<void> {
    const { kv } = this.#storage;
    const rows = Array.from(kv.list({ start: "c", end: rowOf(position) }), ([row]) => row);
    for (const row of rows) kv.delete(row);
    this.#watchers.clear();
  }

  async publish(_key: ConversationKey, chunk: { round: number; index: number; data: string }): Promise<void> {
    this.#watchers.publish(chunk);
  }

  watch(_key: ConversationKey, cursor: WatchCursor, signal: AbortSignal): Promise<string[]> {
    return this.#watchers.watch(cursor, this.end, signal);
  }
}
