import { DurableObject } from "cloudflare:workers";
import type { ConversationKey } from "../../runtime/identity.ts";
import type { StoredCommit, WatchCursor } from "../store.ts";
import { ObjectLog } from "./object-log.ts";

/** An RPC message holds 32 MiB. */
const pageCharacters = 4_000_000;
/** A caller that went away cannot say so over RPC. */
const longestWatch = 10_000;

/** Serves one conversation's log to the Worker and to other objects. */
export class LogObject extends DurableObject {
  protected readonly log = new ObjectLog(this.ctx.storage);

  async read(key: ConversationKey, from: number): Promise<{ commits: StoredCommit[]; end: number }> {
    const { end } = this.log;
    return { commits: await this.log.read(key, from, pageCharacters), end };
  }

  append(key: ConversationKey, commit: StoredCommit, wakeAt: number | undefined): Promise<boolean> {
    return this.log.append(key, commit, wakeAt);
  }

  erase(key: ConversationKey, position: number): Promise<void> {
    return this.log.erase(key, position);
  }

  publish(key: ConversationKey, chunk: { round: number; index: number; data: string }): Promise<void> {
    return this.log.publish(key, chunk);
  }

  async watch(key: ConversationKey, cursor: WatchCursor): Promise<string[]> {
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), longestWatch);
    return this.log.watch(key, cursor, timeout.signal).finally(() => clearTimeout(timer));
  }
}

type Versioned = { value: string | undefined; version: number };

/** One owner's small values. */
export class UserValues extends DurableObject {
  async get(name: string): Promise<Versioned> {
    return this.#current(name);
  }

  async set(name: string, value: string | undefined, version: number): Promise<boolean> {
    if (this.#current(name).version !== version) return false;
    this.ctx.storage.kv.put(name, { value, version: version + 1 });
    return true;
  }

  #current(name: string): Versioned {
    return this.ctx.storage.kv.get<Versioned>(name) ?? { value: undefined, version: 0 };
  }
}
