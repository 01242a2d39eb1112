import { Buffer } from "node:buffer";
import { randomId } from "../../shared/util/crypto.ts";

// Parsing a 20 MB file's data URL would hold it as bytes, as text and as a value: up to 107 MB. So it stays bytes.

const field = '"url":"data:';
const marker = ";base64,";
const longestPrefix = 400;

/** A multiple of four, so that each slice decodes by itself. Less than this is left to the JSON parser. */
const sliceBytes = 2 ** 16;

/** Takes the base64 of large data URLs out of JSON, and leaves in each place a random key to `payloads`. */
export function liftDataUrls(body: Uint8Array): { json: Uint8Array; payloads: Map<string, Buffer> } {
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.length);
  const payloads = new Map<string, Buffer>();
  const pieces: Uint8Array[] = [];
  let copied = 0;
  for (let at = bytes.indexOf(field); at >= 0; ) {
    const end = bytes.indexOf('"', at + field.length);
    if (end < 0) break;
    const url = bytes.subarray(at, end);
    const found = url.length > sliceBytes ? url.subarray(0, longestPrefix).indexOf(marker) : -1;
    // Escapes and spaces are the parser's to read.
    if (found >= 0 && !url.includes("\\") && !url.includes(" ", found)) {
      const [key, start] = [`#${randomId()}`, at + found + marker.length];
      payloads.set(key, bytes.subarray(start, end));
      pieces.push(bytes.subarray(copied, start), Buffer.from(key));
      copied = end;
    }
    at = bytes.indexOf(field, end);
  }
  return { json: copied > 0 ? Buffer.concat([...pieces, bytes.subarray(copied)]) : body, payloads };
}

/** Writes the bytes over their base64, so it can be done only once. Gives nothing if that is not base64. */
export function decodeInPlace(payload: Buffer): Uint8Array | undefined {
  let size = 0;
  for (let at = 0; at < payload.length; at += sliceBytes) {
    const slice = payload.toString("latin1", at, Math.min(at + sliceBytes, payload.length));
    const isLast = at + sliceBytes >= payload.length;
    if (/[^\w+/-]/.test(isLast ? slice.replace(/==?$/, "") : slice)) return undefined;
    size += payload.write(slice, size, "base64");
  }
  return payload.subarray(0, size);
}
