import { fromBase64, toBase64, toBytes } from "../util/bytes.ts";
import { hmacSha256 } from "../util/crypto.ts";
import { Problem } from "../util/problem.ts";
import { prefixed } from "./signature.ts";

// The Standard Webhooks format: https://www.standardwebhooks.com

/** One entry of `webhook-signature`. `timestamp` is in seconds. */
export async function signStandard(
  secret: string,
  { id, timestamp, body }: { id: string; timestamp: string; body: Uint8Array },
): Promise<string> {
  return `v1,${toBase64(await hmacSha256(keyOf(secret), prefixed(`${id}.${timestamp}.`, body)))}`;
}

/** A lenient decoder would drop other characters, and could leave a short key that is easy to guess. */
function keyOf(secret: string): Uint8Array<ArrayBuffer> {
  const [, encoded] = /^(?:whsec_)?([A-Za-z0-9+/]{2,}={0,2})$/.exec(secret) ?? [];
  if (encoded) return fromBase64(encoded);
  throw new Problem(
    "not_configured",
    "A Standard Webhooks secret is whsec_ and then base64. Make one with: openssl rand -base64 32",
  );
}

export interface SignedPost {
  url: string;
  secret: string;
  /** The same on every retry, so that the receiver can drop repeats. */
  id: string;
  payload: unknown;
  signal: AbortSignal;
}

/** Posts the payload as signed JSON, and throws unless the answer is 2xx. A redirect is not followed. */
export async function postSigned({ url, secret, id, payload, signal }: SignedPost): Promise<void> {
  // The URL may hold a secret, and `fetch` would quote it in its error.
  if (!URL.canParse(url)) throw new Error("The webhook's address is not a URL.");
  const body = toBytes(JSON.stringify(payload));
  const timestamp = String(Math.floor(Date.now() / 1000));
  const headers = {
    "Content-Type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": await signStandard(secret, { id, timestamp, body }),
  };
  const response = await fetch(url, { method: "POST", headers, body, redirect: "manual", signal });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`${new URL(url).host} answered ${response.status}.`);
}
