import pMap from "p-map";
import type { ConversationKey } from "../../runtime/identity.ts";
import { type CommitItem, conversationOf, lastCommit, positionOf } from "./commit-items.ts";
import { schema, shardOf, shards } from "./schema.ts";
import { concurrency, type Key, type Table } from "./table.ts";

/*
 * An entry in the wake index means "look at this conversation by then"; what is due is read from its last commit.
 * So a busy conversation needs only one entry, on the commit that made it busy, however many commits follow.
 * An entry is removed only when a later commit has one, or when the conversation waits for nothing.
 */

/** The sweep runs this often, and looks this far ahead. Anything nearer is sent to the queue. */
export const sweepInterval = 60_000;

export const isNear = (wakeAt: number | undefined, now: number): wakeAt is number =>
  wakeAt !== undefined && wakeAt <= now + sweepInterval;

export type SendWake = (key: ConversationKey, wakeAt: number) => Promise<void>;

export const leaveIndex = (table: Table, item: Key) =>
  table.update(item, "REMOVE #shard", { when: "attribute_exists(#shard)" });

const enterIndex = (table: Table, item: Key) =>
  table.update(item, "SET #shard = :shard", { when: "attribute_exists(#pk)", values: { shard: shardOf(item.pk) } });

export interface SweepResult {
  woken: number;
  /** Their conversations keep their entries, so the next sweep tries again. */
  errors: unknown[];
}

/** Sends a message for each conversation that is due before the next sweep, and clears the entries that are spent. */
export async function sweep(table: Table, send: SendWake, now: number, signal?: AbortSignal): Promise<SweepResult> {
  const result: SweepResult = { woken: 0, errors: [] };
  const failed = (error: unknown) => void result.errors.push(error);

  async function visit([pk, entries]: [string, Key[]]) {
    if (signal?.aborted) return;
    const last = await lastCommit(table, pk);
    const spent = entries.toSorted((a, b) => positionOf(a) - positionOf(b));
    if (isNear(last?.wakeAt, now)) {
      await send(conversationOf(pk), last.wakeAt);
      result.woken++;
      spent.pop();
    } else if (last?.wakeAt !== undefined && last.shard === undefined) {
      await enterIndex(table, last);
    }
    for (const entry of spent) await leaveIndex(table, entry);
  }

  async function sweepShard(shard: number) {
    const pages = table.pages<CommitItem>({
      index: schema.wakeIndex.name,
      where: "#shard = :shard AND #wakeAt <= :until",
      values: { shard, until: now + sweepInterval },
    });
    for await (const page of pages) {
      const conversations = Map.groupBy(page, (entry) => entry.pk);
      await pMap(conversations, (each) => visit(each).catch(failed), { concurrency: concurrency / shards.length });
      if (signal?.aborted) return;
    }
  }

  await Promise.all(shards.map((shard) => sweepShard(shard).catch(failed)));
  return result;
}
