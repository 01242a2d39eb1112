import { type ConversationKey, keyFromText, keyToText } from "../../runtime/identity.ts";
import { sortable } from "./schema.ts";
import type { Key, Table } from "./table.ts";

export type CommitItem = Key & {
  /** Names the one `append` that wrote it. The stub of an erased commit has none. */
  writer?: string;
  /** Absent when the commit is large and lies in S3. */
  data?: string;
  wakeAt?: number;
  /** Puts the item into the wake index. */
  shard?: number;
};

const prefix = "log#";

const logPartition = (key: ConversationKey): string => prefix + keyToText(key);

export const conversationOf = (partition: string): ConversationKey => keyFromText(partition.slice(prefix.length));

export const commitKey = (key: ConversationKey, position: number): Key => ({
  pk: logPartition(key),
  sk: sortable(position),
});

export const positionOf = (item: Key): number => Number(item.sk);

export const isErased = (item: CommitItem | undefined): boolean => item?.writer === undefined;

export function commitsFrom(table: Table, key: ConversationKey, position: number, limit?: number) {
  return table.query<CommitItem>({ where: "#pk = :pk AND #sk >= :sk", values: commitKey(key, position), limit });
}

export async function lastCommit(table: Table, pk: string): Promise<CommitItem | undefined> {
  const [last] = await table.query<CommitItem>({ where: "#pk = :pk", values: { pk }, newestFirst: true, limit: 1 });
  return last;
}
