import type { Listings, ListName } from "../store.ts";
import { cursorAfter, keyBefore } from "./cursor.ts";
import { shardOf, shards } from "./schema.ts";
import type { Table } from "./table.ts";

const partitionOf = (list: ListName, shard: number) => `list#${list}#${shard}`;

const keyOf = (list: ListName, entry: string) => ({ pk: partitionOf(list, shardOf(entry)), sk: entry });

/** Entries are sharded by their own text and not by owner, as one owner may have nearly all of them. */
export function dynamoListings(table: Table): Listings {
  return {
    async add(list, entry) {
      await table.put(keyOf(list, entry));
    },

    remove: (list, entry) => table.delete(keyOf(list, entry)),

    async list(list, request) {
      const { prefix, limit } = request;
      const sk = keyBefore(request);
      const pages = shards.map((shard) => {
        const pk = partitionOf(list, shard);
        const where = prefix ? "#pk = :pk AND begins_with(#sk, :prefix)" : "#pk = :pk";
        const values = { pk, prefix: prefix || undefined };
        return table.query({ where, values, after: sk ? { pk, sk } : undefined, limit: limit + 1 });
      });
      // DynamoDB orders by UTF-8 bytes, which JavaScript's comparison of strings does not.
      const entries = (await Promise.all(pages)).flatMap((page) => page.map((item) => Buffer.from(item.sk)));
      const items = entries.sort(Buffer.compare).slice(0, limit).map(String);
      const last = items.at(-1);
      return last && entries.length > limit ? { items, cursor: cursorAfter(last) } : { items };
    },
  };
}
