import { setTimeout as sleep } from "node:timers/promises";
import pMap from "p-map";
import { type ConversationKey, keyToText } from "../../runtime/identity.ts";
import type { LogStore, WatchCursor } from "../store.ts";
import { commitsFrom } from "./commit-items.ts";
import { expiresInHours, sortable } from "./schema.ts";
import { concurrency, type Key, type Table } from "./table.ts";

const livePoll = 100;
/** Quick enough for the first text of the next round, and a tenth of what the waiting function costs anyway. */
const idlePoll = 200;
const largestChunkBytes = 390_000;

const partitionOf = (key: ConversationKey) => `live#${keyToText(key)}`;

const placeOf = (round: number, index: number) => `${sortable(round)}#${sortable(index)}`;

/** Streamed text as short-lived items, and the polling that notices them and new commits. */
export function liveData(table: Table) {
  async function chunks(key: ConversationKey, { round, from }: NonNullable<WatchCursor["live"]>): Promise<string[]> {
    const items = await table.query<Key & { data: string }>({
      where: "#pk = :pk AND #sk BETWEEN :first AND :last",
      values: { pk: partitionOf(key), first: placeOf(round, from), last: `${sortable(round)}#~` },
    });
    return items.filter(({ sk }, i) => sk === placeOf(round, from + i)).map(({ data }) => data);
  }

  const publish: LogStore["publish"] = async (key, { round, index, data }) => {
    // Readers get the text of a chunk that no item can hold with the round's commit.
    if (Buffer.byteLength(data) > largestChunkBytes) return;
    await table.put({ pk: partitionOf(key), sk: placeOf(round, index), data, expires: expiresInHours(1) });
  };

  const watch: LogStore["watch"] = async (key, { position, live }, signal) => {
    // It sleeps first, because the caller has only just read.
    for (;;) {
      if (await sleep(live ? livePoll : idlePoll, false, { signal }).catch(() => true)) return [];
      const [commits, found] = await Promise.all([commitsFrom(table, key, position, 1), live ? chunks(key, live) : []]);
      if (commits.length > 0 || found.length > 0) return found;
    }
  };

  async function clear(key: ConversationKey): Promise<void> {
    for await (const page of table.pages({ where: "#pk = :pk", values: { pk: partitionOf(key) } })) {
      await pMap(page, table.delete, { concurrency });
    }
  }

  return { publish, watch, clear };
}
