import { Buffer } from "node:buffer";

/** Reads a stream to its end, but stops with an error as soon as it passes the limit. */
export async function readUpTo(stream: ReadableStream<Uint8Array> | null, megabytes: number, what: string) {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream ?? []) {
    size += chunk.length;
    if (size > megabytes * 2 ** 20) throw new Error(`${what} is larger than the limit of ${megabytes} MB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
