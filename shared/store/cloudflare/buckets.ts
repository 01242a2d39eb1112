import type { KVNamespace, R2Bucket } from "@cloudflare/workers-types";
import { Problem } from "../../util/problem.ts";
import type { Bucket, Disk, Listings, PageRequest } from "../store.ts";

/** A KV value holds 25 MiB. Larger ones go on in further keys, outside the listed prefix. */
const partBytes = 24 * 1024 * 1024;

type Metadata = { size: number; modifiedAt: number };

async function listKeys(kv: KVNamespace, root: string, { prefix, cursor, limit }: PageRequest) {
  const page = await kv.list<Metadata>({ prefix: root + prefix, cursor, limit }).catch((error) => {
    throw cursor && /\b400\b/.test(String(error)) ? new Problem("invalid_request", "The cursor is not valid.") : error;
  });
  const keys = page.keys.map(({ name, metadata }) => ({ key: name.slice(root.length), metadata }));
  return { keys, cursor: page.list_complete ? undefined : page.cursor };
}

export function kvAttachments(kv: KVNamespace): Bucket {
  const furtherParts = (key: string, size: number) =>
    Array.from({ length: Math.max(Math.ceil(size / partBytes) - 1, 0) }, (_, i) => `part/${key}/${i + 1}`);

  return {
    async get(key) {
      const { value, metadata } = await kv.getWithMetadata<Metadata>(`file/${key}`, "arrayBuffer");
      if (!value || !metadata || metadata.size <= partBytes) return value ? new Uint8Array(value) : undefined;
      const bytes = new Uint8Array(metadata.size);
      bytes.set(new Uint8Array(value));
      for (const [i, name] of furtherParts(key, metadata.size).entries()) {
        const part = await kv.get(name, "arrayBuffer");
        if (!part) return undefined;
        bytes.set(new Uint8Array(part), (i + 1) * partBytes);
      }
      return bytes;
    },
    async open(key) {
      const { value, metadata } = await kv.getWithMetadata<Metadata>(`file/${key}`, "stream");
      if (!value || !metadata || metadata.size <= partBytes) return (value ?? undefined) as ReadableStream | undefined;
      await value.cancel();
      const bytes = await this.get(key);
      return bytes && new Blob([bytes]).stream();
    },
    async put(key, bytes) {
      const metadata: Metadata = { size: bytes.length, modifiedAt: Date.now() };
      await kv.put(`file/${key}`, bytes.subarray(0, partBytes), { metadata });
      for (const [i, name] of furtherParts(key, bytes.length).entries())
        await kv.put(name, bytes.subarray((i + 1) * partBytes, (i + 2) * partBytes));
    },
    async delete(key) {
      const { value, metadata } = await kv.getWithMetadata<Metadata>(`file/${key}`, "stream");
      await value?.cancel();
      await Promise.all(furtherParts(key, metadata?.size ?? 0).map((name) => kv.delete(name)));
      await kv.delete(`file/${key}`);
    },
    async list(request) {
      const { keys, cursor } = await listKeys(kv, "file/", request);
      return { items: keys.map(({ key, metadata }) => ({ key, size: 0, modifiedAt: 0, ...metadata })), cursor };
    },
  };
}

export function kvListings(kv: KVNamespace): Listings {
  return {
    add: (list, entry) => kv.put(`${list}/${entry}`, ""),
    remove: (list, entry) => kv.delete(`${list}/${entry}`),
    async list(list, request) {
      const { keys, cursor } = await listKeys(kv, `${list}/`, request);
      return { items: keys.map(({ key }) => key), cursor };
    },
  };
}

export function r2Disk(bucket: R2Bucket): Disk {
  return {
    async get(key) {
      const object = await bucket.get(key);
      return object ? new Uint8Array(await object.arrayBuffer()) : undefined;
    },
    put: async (key, bytes) => void (await bucket.put(key, bytes)),
    create: async (key, bytes) => (await bucket.put(key, bytes, { onlyIf: { etagDoesNotMatch: "*" } })) !== null,
    delete: (key) => bucket.delete(key),
    async list({ prefix, cursor, limit }) {
      const page = await bucket.list({ prefix, cursor, limit });
      const items = page.objects.map(({ key, size, uploaded }) => ({ key, size, modifiedAt: uploaded.getTime() }));
      return { items, cursor: page.truncated ? page.cursor : undefined };
    },
  };
}
