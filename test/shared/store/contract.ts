import { describe, expect, it } from "vitest";

const unique = () => crypto.randomUUID();
const newKey = () => ({ owner: "user:ü/#1", id: unique() });
const commit = (position, data = `commit ${position}`) => ({ position, data });
const forever = () => new AbortController().signal;
const bytesOf = (text) => new TextEncoder().encode(text);

async function everyPage(list, request) {
  const items = [];
  let cursor: string | undefined;
  do {
    const page = await list({ ...request, cursor });
    expect(page.items.length).toBeLessThanOrEqual(request.limit);
    items.push(...page.items);
    cursor = page.cursor;
  } while (cursor);
  return items;
}

/** A watch may resolve for no reason, so this asks until it has what it waits for. */
async function watchFor(log, key, cursor, count) {
  const chunks = [];
  while (chunks.length < count) {
    const live = { ...cursor.live, from: cursor.live.from + chunks.length };
    chunks.push(...(await log.watch(key, { ...cursor, live }, forever())));
  }
  return chunks;
}

/** What every adapter must do. `open` gives `{ store, disk }`, and may give the same ones each time. */
export function describeStore(name, open) {
  describe(`the ${name} log`, () => {
    it("gives back what was appended, in order, from any position", async () => {
      const { log } = (await open()).store;
      const key = newKey();
      expect(await log.read(key, 0)).toEqual([]);
      const commits = Array.from({ length: 40 }, (_, i) => commit(i, `{"z":${i},"a":"é😀\\u0000"}`));
      for (const each of commits) expect(await log.append(key, each, undefined)).toBe(true);
      expect(await log.read(key, 0)).toEqual(commits);
      expect(await log.read(key, 37)).toEqual(commits.slice(37));
      expect(await log.read(key, 40)).toEqual([]);
    });

    it("keeps owners and ids apart", async () => {
      const { log } = (await open()).store;
      const key = newKey();
      await log.append(key, commit(0), undefined);
      expect(await log.read({ ...key, owner: "user:other" }, 0)).toEqual([]);
      expect(await log.read({ ...key, id: key.id.slice(0, -1) }, 0)).toEqual([]);
    });

    it("lets exactly one of many writers have a position, even when they write the same", async () => {
      const { log } = (await open()).store;
      const key = newKey();
      const wins = await Promise.all(
        Array.from({ length: 20 }, (_, i) => log.append(key, commit(0, `by ${i}`), undefined)),
      );
      expect(wins.filter(Boolean)).toHaveLength(1);
      expect(await log.read(key, 0)).toEqual([commit(0, `by ${wins.indexOf(true)}`)]);
      const twins = await Promise.all([log.append(key, commit(1), undefined), log.append(key, commit(1), undefined)]);
      expect(twins.sort()).toEqual([false, true]);
    });

    it("stores commits far larger than a row or an item, and reads past a page", async () => {
      const { log } = (await open()).store;
      const key = newKey();
      const commits = [`x${"😀".repeat(2_500_000)}`, "small", ...Array(5).fill("é".repeat(150_000))].map((data, i) =>
        commit(i, data),
      );
      for (const each of commits) await log.append(key, each, undefined);
      const read = await log.read(key, 0);
      expect(read.map(({ position, data }) => data === commits[position].data)).toEqual(commits.map(() => true));
    });

    it("erases what lies before a position, and keeps stale writers out of it", async () => {
      const { log } = (await open()).store;
      const key = newKey();
      for (const each of [commit(0), commit(1, "x".repeat(2_100_000)), commit(2), commit(3, "tombstone")])
        await log.append(key, each, undefined);
      await log.erase(key, 3);
      await log.erase(key, 3);
      for (const position of [0, 1, 2, 3])
        expect(await log.append(key, commit(position, "stale"), undefined)).toBe(false);
      expect(await log.append(key, commit(4), undefined)).toBe(true);
      expect(await log.read(key, 0)).toEqual([commit(3, "tombstone"), commit(4)]);
    });

    it("ends a watch on a commit, and on an abort", async () => {
      const { log } = (await open()).store;
      const key = newKey();
      const watching = log.watch(key, { position: 0 }, forever());
      await log.append(key, commit(0), undefined);
      expect(await watching).toEqual([]);
      expect(await log.watch(key, { position: 0 }, forever())).toEqual([]);
      const stop = new AbortController();
      const abandoned = log.watch(key, { position: 1 }, stop.signal);
      stop.abort();
      expect(await abandoned).toEqual([]);
    });

    it("gives a round's live chunks in order, to early and late watchers, outside the log", async () => {
      const { log } = (await open()).store;
      const key = newKey();
      await log.append(key, commit(0), undefined);
      const early = watchFor(log, key, { position: 1, live: { round: 0, from: 0 } }, 12);
      const chunks = Array.from({ length: 12 }, (_, i) => `chunk ${i}`);
      for (const [index, data] of chunks.entries()) await log.publish(key, { round: 0, index, data });
      expect(await early).toEqual(chunks);
      expect(await watchFor(log, key, { position: 1, live: { round: 0, from: 9 } }, 3)).toEqual(chunks.slice(9));
      await log.publish(key, { round: 5, index: 0, data: "again" });
      expect(await watchFor(log, key, { position: 1, live: { round: 5, from: 0 } }, 1)).toEqual(["again"]);
      expect(await log.read(key, 0)).toEqual([commit(0)]);
    });
  });

  describe.each(["attachments", "disk"])(`the ${name} %s`, (kind) => {
    const openBucket = async () => {
      const { store, disk } = await open();
      return kind === "disk" ? disk : store.attachments;
    };

    it("stores, lists in pages and deletes bytes", async () => {
      const bucket = await openBucket();
      const prefix = `${unique()}/`;
      const keys = ["a", "b c", "d/é", "e+%20?", "f"].map((key) => prefix + key);
      for (const key of keys.toReversed()) await bucket.put(key, bytesOf(key));
      expect([...(await bucket.get(keys[3]))]).toEqual([...bytesOf(keys[3])]);
      await bucket.delete(keys[0]);
      await bucket.delete(keys[0]);
      expect(await bucket.get(keys[0])).toBeUndefined();
      const listed = await everyPage((request) => bucket.list(request), { prefix, limit: 3 });
      expect(listed.map(({ key, size }) => [key, size])).toEqual(
        keys.slice(1).map((key) => [key, bytesOf(key).length]),
      );
    });

    it("holds a value larger than one KV value", async () => {
      const bucket = await openBucket();
      const key = `${unique()}/large`;
      const bytes = new Uint8Array(26 * 1024 * 1024).map((_, i) => i % 251);
      await bucket.put(key, bytes);
      expect(Buffer.compare(await bucket.get(key), bytes)).toBe(0);
      await bucket.delete(key);
      expect(await bucket.get(key)).toBeUndefined();
    });
  });

  describe(`the ${name} store`, () => {
    it("lets one of many create a file", async () => {
      const { disk } = await open();
      const key = unique();
      const wins = await Promise.all([0, 1, 2, 3].map((i) => disk.create(key, Uint8Array.of(i))));
      expect(wins.filter(Boolean)).toHaveLength(1);
      expect([...(await disk.get(key))]).toEqual([wins.indexOf(true)]);
    });

    it("lists entries by owner and in all, each list apart", async () => {
      const { listings } = (await open()).store;
      const owner = `user:${unique()}`;
      const entries = ["1\na", "2\nb", "3\nc", "4\nd", "5\ne"].map((rest) => `${owner}\n${rest}`);
      const other = `${owner}x\n1\na`;
      for (const entry of [...entries.toReversed(), other, entries[0]]) await listings.add("inbox", entry);
      await listings.remove("inbox", entries[4]);
      await listings.remove("inbox", entries[4]);
      const list = (which, prefix) => everyPage((request) => listings.list(which, request), { prefix, limit: 2 });
      expect(await list("inbox", `${owner}\n`)).toEqual(entries.slice(0, 4));
      expect(await list("inbox", "")).toEqual(expect.arrayContaining([...entries.slice(0, 4), other]));
      expect(await list("conversations", `${owner}\n`)).toEqual([]);
    });

    it("sets a value only at its current version, which clearing does not reset", async () => {
      const { values } = (await open()).store;
      const owner = unique();
      expect(await values.get(owner, "n")).toEqual({ value: undefined, version: 0 });
      const wins = await Promise.all([0, 1, 2, 3, 4].map((i) => values.set(owner, "n", `v${i}`, 0)));
      expect(wins.filter(Boolean)).toHaveLength(1);
      expect(await values.get(owner, "n")).toEqual({ value: `v${wins.indexOf(true)}`, version: 1 });
      expect(await values.get(unique(), "n")).toEqual({ value: undefined, version: 0 });
      expect(await values.set(owner, "n", undefined, 1)).toBe(true);
      expect(await values.set(owner, "n", "stale", 0)).toBe(false);
      expect(await values.set(owner, "n", "x".repeat(300_000), 2)).toBe(true);
    });
  });
}
