import { type ConversationKey, keyToText } from "../runtime/identity.ts";
import type { Disk, Listings, LogStore, Page, PageRequest, Store, StoredCommit, Values } from "./store.ts";
import { Watchers } from "./watchers.ts";

/** A store for tests and local runs. `onWake` hears each new wake time, because nothing here runs rounds by itself. */
export function memoryStore(onWake?: (key: ConversationKey, wakeAt: number | undefined) => void): Store {
  return { log: memoryLog(onWake), attachments: memoryDisk(), listings: memoryListings(), values: memoryValues() };
}

function memoryLog(onWake: Parameters<typeof memoryStore>[0]): LogStore {
  const logs = new Map<string, { start: number; commits: StoredCommit[]; watchers: Watchers }>();

  function logOf(key: ConversationKey) {
    const log = logs.get(keyToText(key)) ?? { start: 0, commits: [], watchers: new Watchers() };
    logs.set(keyToText(key), log);
    return log;
  }

  return {
    liveInterval: 20,
    async read(key, from) {
      const { start, commits } = logOf(key);
      return commits.slice(Math.max(from - start, 0));
    },
    async append(key, commit, wakeAt) {
      const { start, commits, watchers } = logOf(key);
      if (commit.position !== start + commits.length) return false;
      commits.push(commit);
      onWake?.(key, wakeAt);
      watchers.notify();
      return true;
    },
    async erase(key, position) {
      const log = logOf(key);
      log.start += log.commits.splice(0, Math.max(position - log.start, 0)).length;
      log.watchers.clear();
    },
    publish: async (key, chunk) => logOf(key).watchers.publish(chunk),
    watch(key, cursor, signal) {
      const { start, commits, watchers } = logOf(key);
      return watchers.watch(cursor, start + commits.length, signal);
    },
  };
}

export function memoryDisk(): Disk {
  const files = new Map<string, { bytes: Uint8Array<ArrayBuffer>; modifiedAt: number }>();
  const put = (key: string, bytes: Uint8Array) =>
    files.set(key, { bytes: new Uint8Array(bytes), modifiedAt: Date.now() });
  return {
    get: async (key) => files.get(key)?.bytes.slice(),
    put: async (key, bytes) => void put(key, bytes),
    create: async (key, bytes) => !files.has(key) && Boolean(put(key, bytes)),
    delete: async (key) => void files.delete(key),
    async list(request) {
      const { items, cursor } = pageOf(files.keys(), request);
      const describe = (key: string) => ({
        key,
        size: files.get(key)?.bytes.length ?? 0,
        modifiedAt: files.get(key)?.modifiedAt ?? 0,
      });
      return { items: items.map(describe), cursor };
    },
  };
}

function memoryListings(): Listings {
  const lists = { conversations: new Set<string>(), approvals: new Set<string>(), inbox: new Set<string>() };
  return {
    add: async (list, entry) => void lists[list].add(entry),
    remove: async (list, entry) => void lists[list].delete(entry),
    list: async (list, request) => pageOf(lists[list], request),
  };
}

function pageOf(keys: Iterable<string>, { prefix, cursor = "", limit }: PageRequest): Page<string> {
  const rest = [...keys].filter((key) => key.startsWith(prefix) && key > cursor).sort();
  return { items: rest.slice(0, limit), cursor: rest.length > limit ? rest[limit - 1] : undefined };
}

function memoryValues(): Values {
  const values = new Map<string, { value: string | undefined; version: number }>();
  const get = (owner: string, name: string) => values.get(`${owner}\n${name}`) ?? { value: undefined, version: 0 };
  return {
    get: async (owner, name) => get(owner, name),
    async set(owner, name, value, version) {
      if (get(owner, name).version !== version) return false;
      values.set(`${owner}\n${name}`, { value, version: version + 1 });
      return true;
    },
  };
}
