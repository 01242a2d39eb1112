import type { Disk } from "../store/store.ts";
import { toBase64 } from "../util/bytes.ts";

/** One owner's part of the disk. No key can leave it. */
export function userDisk(disk: Disk, owner: string): Disk {
  const root = `${toBase64(owner, "base64url")}/`;

  function within(key: string): string {
    // A bucket takes ".." literally, but the URL that carries a key to S3 might not.
    if (/(^|\/)\.\.?(\/|$)/.test(key)) throw new Error(`${JSON.stringify(key)} must not hold "." or ".." as a folder.`);
    return root + key;
  }

  return {
    get: async (key) => disk.get(within(key)),
    put: async (key, bytes) => disk.put(within(key), bytes),
    create: async (key, bytes) => disk.create(within(key), bytes),
    delete: async (key) => disk.delete(within(key)),
    async list(request) {
      const page = await disk.list({ ...request, prefix: root + request.prefix });
      const mine = page.items.filter(({ key }) => key.startsWith(root));
      return { ...page, items: mine.map((entry) => ({ ...entry, key: entry.key.slice(root.length) })) };
    },
  };
}
