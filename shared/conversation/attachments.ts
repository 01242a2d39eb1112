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
  const read = async (file: FilePart): Promise<Uint8Array<ArrayBuffer>> =>
    found(file, await bucket.get(prefix + file.id));
  return {
    async save({ name, mediaType, bytes }: NewFile): Promise<FilePart> {
      const id = randomId();
      await bucket.put(prefix + id, bytes);
      return { type: "file", id, name, mediaType, size: bytes.length };
    },

    read,

    /** A byte stream. */
    open: async (file: FilePart): Promise<ReadableStream<Uint8Array>> =>
      bucket.open ? found(file, await bucket.open(prefix + file.id)) : new Blob([await read(file)]).stream(),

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

function found<Content>(file: FilePart, content: Content | undefined): Content {
  if (content) return content;
  // Workers KV can take a minute to show a new value.
  throw new Problem("unavailable", `The file ${file.name} is not readable yet.`, { retryAfter: 20 });
}
