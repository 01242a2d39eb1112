import { crc32 } from "node:zlib";

/**
 * The one table. The CDK construct and the local platform both create it from this.
 *
 * | pk                    | sk            | Holds                                          |
 * | --------------------- | ------------- | ---------------------------------------------- |
 * | `log#CONVERSATION`    | position      | a commit, or the stub of an erased one         |
 * | `live#CONVERSATION`   | `round#index` | a chunk of streamed text, which expires        |
 * | `list#NAME#SHARD`     | entry         | an entry of a listing                          |
 * | `value#OWNER\nNAME`   | `value`       | a small value and its version                  |
 */
export const schema = {
  partitionKey: "pk",
  sortKey: "sk",
  timeToLive: "expires",
  /** Sparse: only the commits that have a `shard` are in it. */
  wakeIndex: { name: "wake", partitionKey: "shard", sortKey: "wakeAt" },
} as const;

/** The variables through which the functions find their resources. */
export const resourceVariables = {
  table: "TOOLROUND_TABLE",
  bucket: "TOOLROUND_BUCKET",
  queueUrl: "TOOLROUND_QUEUE_URL",
} as const;

export type Resources = Record<keyof typeof resourceVariables, string>;

/** The folders of the one bucket. */
export const folders = { commits: "commits/", attachments: "attachments/", disk: "disk/" } as const;

/** What spans conversations is spread over this many partition keys. It may grow only with a migration. */
export const shards = [0, 1, 2, 3, 4, 5, 6, 7];

export const shardOf = (text: string): number => crc32(text) % shards.length;

/** A number as text that sorts as the number does. */
export const sortable = (number: number): string => String(number).padStart(12, "0");

/** A value for the time-to-live attribute, which counts in seconds. */
export const expiresInHours = (hours: number): number => Math.floor(Date.now() / 1000) + hours * 3600;
