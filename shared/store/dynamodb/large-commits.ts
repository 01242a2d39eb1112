import pMap from "p-map";
import { toBytes, toHex, toText } from "../../util/bytes.ts";
import { sha256 } from "../../util/crypto.ts";
import type { Bucket } from "../store.ts";
import type { CommitItem } from "./commit-items.ts";
import { concurrency } from "./table.ts";

/** Well below DynamoDB's 400 KB an item, because every later change to an item is billed by its whole size. */
export const fitsInItem = (data: string): boolean => Buffer.byteLength(data) <= 128 * 1024;

const folderOf = async (partition: string) => `${toHex(await sha256(partition))}/`;

/** Named by its writer too, so the loser of a race cannot overwrite the winner. */
const objectOf = async ({ pk, sk, writer }: CommitItem) => `${await folderOf(pk)}${sk}-${writer}`;

/** The data of commits that do not fit in an item. */
export function largeCommits(bucket: Bucket) {
  return {
    put: async (item: CommitItem, data: string) => bucket.put(await objectOf(item), toBytes(data)),

    async get(item: CommitItem): Promise<string | undefined> {
      const bytes = await bucket.get(await objectOf(item));
      return bytes && toText(bytes);
    },

    delete: async (item: CommitItem) => bucket.delete(await objectOf(item)),

    /** Goes by the bucket's listing, which also has the objects of writers that died before their put. */
    async deleteBefore(pk: string, sk: string): Promise<void> {
      const prefix = await folderOf(pk);
      let cursor: string | undefined;
      do {
        const page = await bucket.list({ prefix, cursor, limit: 1000 });
        const earlier = page.items.filter(({ key }) => key < prefix + sk);
        await pMap(earlier, ({ key }) => bucket.delete(key), { concurrency });
        cursor = page.cursor;
      } while (cursor);
    },
  };
}
