import { Buffer } from "node:buffer";

type Alphabet = "base64" | "base64url";

export function toBase64(data: Uint8Array | string, alphabet: Alphabet = "base64"): string {
  const buffer = typeof data === "string" ? Buffer.from(data) : Buffer.from(data.buffer, data.byteOffset, data.length);
  return buffer.toString(alphabet);
}

/** Reads either alphabet. */
export const fromBase64 = (text: string): Uint8Array<ArrayBuffer> => Buffer.from(text, "base64");

export const toHex = (bytes: Uint8Array): string => Buffer.from(bytes).toString("hex");

export const toBytes = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);

/** On workerd this is several times faster than a `TextDecoder`. */
export const toText = (bytes: Uint8Array): string =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
    .toString()
    .replace(/^\uFEFF/, "");
