import { toBase64, toBytes } from "./bytes.ts";

type Data = string | Uint8Array<ArrayBuffer>;

const bytesOf = (data: Data) => (typeof data === "string" ? toBytes(data) : data);

/** 96 random bits, in characters that are legal in URLs and in every provider's call ids. */
export const randomId = (): string => toBase64(crypto.getRandomValues(new Uint8Array(12)), "base64url");

export async function sha256(data: Data): Promise<Uint8Array<ArrayBuffer>> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytesOf(data)));
}

export async function hmacSha256(secret: Data, data: Data): Promise<Uint8Array<ArrayBuffer>> {
  const key = await crypto.subtle.importKey("raw", bytesOf(secret), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return new Uint8Array(await crypto.subtle.sign("HMAC", key, bytesOf(data)));
}

/** Compares in a time that depends only on the length of what the caller sent. */
export function matchesSecret(given: string, secret: string): boolean {
  let difference = given.length ^ secret.length;
  for (let i = 0; i < given.length; i++) difference |= given.charCodeAt(i) ^ secret.charCodeAt(i % secret.length);
  return difference === 0;
}
