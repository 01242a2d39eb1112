import type { Bucket } from "../store/store.ts";
import { randomId } from "../util/crypto.ts";
import { Problem } from "../util/problem.ts";
import type { FilePart } from "./content.ts";

export interface NewFile {
  name: string;
  mediaType: string;
  bytes: Uint8Array;
}

/** The files of one incarnation of a conversation. */
export function attachmentsOf(bucket: Bucket, incarnation: string) {
  const prefix = `${incarnation}/`;
  return {
    async save({ name, mediaType, bytes }: NewFile): Promise<FilePart> {
      const id = randomId();
      await bucket.put(prefix + id, bytes);
      return { type: "file", id, name, mediaType, size: bytes.length };
    },

    async read(file: FilePart): Promise<Uint8Array<ArrayBuffer>> {
      const bytes = await bucket.get(prefix + file.id);
      if (bytes) return bytes;
      // Workers KV can take a minute to show a new value.
      throw new Problem("unavailable", `The file ${file.name} is not readable yet.`, { retryAfter: 20 });
    },

    discard: (file: FilePart): Promise<void> => bucket.delete(prefix + file.id),

    async erase(): Promise<void> {
      let cursor: string | undefined;
      do {
        const page = await bucket.list({ prefix, cursor, limit: 100 });
        await Promise.all(page.items.map(({ key }) => bucket.delete(key)));
        cursor = page.cursor;
      } while (cursor);
    },
  };
}
