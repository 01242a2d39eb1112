import type { ConversationKey } from "../runtime/identity.ts";

/** Everything that Toolround keeps. Each platform has an adapter, and one contract suite runs against them all. */
export interface Store {
  log: LogStore;
  attachments: Bucket;
  listings: Listings;
  values: Values;
}

export interface StoredCommit {
  /** Counts from 0, and goes on counting after an erase. */
  position: number;
  data: string;
}

export interface LogStore {
  /** The commits from `from` on, in order, with every acknowledged append among them. Erased ones are left out. */
  read(key: ConversationKey, from: number): Promise<StoredCommit[]>;

  /**
   * The one atomic step: stores the commit if its position is the next one, and replaces the wake time.
   * It resolves true once both are durable, and false when another writer got there first. Data of any size fits.
   *
   * From `wakeAt` on, the platform runs rounds of this conversation until a later commit replaces that time.
   * Extra and early rounds are harmless.
   */
  append(key: ConversationKey, commit: StoredCommit, wakeAt: number | undefined, hint?: AppendHint): Promise<boolean>;

  /**
   * Resolves once all that has been read is durable. Only a store that shows a commit earlier has it, and its platform must
   * hold back all output but streams until then.
   */
  sync?(): Promise<void>;

  /** Destroys the commits before `position` and all live data. An invocation under way still cannot append there. */
  erase(key: ConversationKey, position: number): Promise<void>;

  /** Adds chunk number `index` to a round's live data, which is outside the log and may be lost at any time. */
  publish(key: ConversationKey, chunk: { round: number; index: number; data: string }): Promise<void>;

  /**
   * Waits until there is a commit at `position` or later, or the round has live chunks from index `from` on, and
   * gives those chunks, with no gaps. It also resolves when the signal aborts, and may resolve for no reason.
   */
  watch(key: ConversationKey, cursor: WatchCursor, signal: AbortSignal): Promise<string[]>;

  /** For how many milliseconds live data is gathered before it is published as one chunk. */
  liveInterval: number;
}

export interface AppendHint {
  /** Another commit usually follows at once. A store with `sync` may resolve early, and make the two durable together. */
  isFollowed: boolean;
}

export interface WatchCursor {
  position: number;
  live?: { round: number; from: number };
}

export interface Page<Item> {
  items: Item[];
  /** Present when there may be more. */
  cursor?: string;
}

export interface PageRequest {
  prefix: string;
  cursor?: string;
  /** At most 1,000. */
  limit: number;
}

export interface BucketEntry {
  key: string;
  size: number;
  /** Milliseconds since the epoch. */
  modifiedAt: number;
}

/** Bytes by key, listed in key order. */
export interface Bucket {
  get(key: string): Promise<Uint8Array<ArrayBuffer> | undefined>;
  /** The same as a byte stream, on a platform that is short of memory. */
  open?(key: string): Promise<ReadableStream<Uint8Array> | undefined>;
  put(key: string, bytes: Uint8Array): Promise<void>;
  delete(key: string): Promise<void>;
  list(request: PageRequest): Promise<Page<BucketEntry>>;
}

/** A bucket that is strongly consistent, for files that change. */
export interface Disk extends Bucket {
  /** Stores the bytes only if nothing has that key, and says whether it did. */
  create(key: string, bytes: Uint8Array): Promise<boolean>;
}

/** All conversations; those that ever asked a person; those that need one now. */
export type ListName = "conversations" | "approvals" | "inbox";

/**
 * Sets of entries, each at most 460 bytes, listed in order. They are hints that may lag, so readers check them against
 * the log. An entry starts with its owner and a line feed, and a prefix is either that or empty.
 */
export interface Listings {
  add(list: ListName, entry: string): Promise<void>;
  remove(list: ListName, entry: string): Promise<void>;
  list(list: ListName, request: PageRequest): Promise<Page<string>>;
}

/** Small values of one owner, with compare-and-set. A value is at most 300,000 bytes, and its name 256. */
export interface Values {
  /** A name that was never set has version 0. */
  get(owner: string, name: string): Promise<{ value: string | undefined; version: number }>;
  /** Stores or clears the value if its version is still `version`, which then goes up by one. */
  set(owner: string, name: string, value: string | undefined, version: number): Promise<boolean>;
}
