import { toBytes } from "../util/bytes.ts";
import { matchesSecret } from "../util/crypto.ts";
import { Problem } from "../util/problem.ts";

/** In seconds, either way. */
const tolerance = 300;

export function prefixed(prefix: string, body: Uint8Array): Uint8Array<ArrayBuffer> {
  const start = toBytes(prefix);
  const whole = new Uint8Array(start.length + body.length);
  whole.set(start);
  whole.set(body, start.length);
  return whole;
}

export function requiredHeader(headers: Headers, name: string): string {
  const value = headers.get(name);
  if (value) return value;
  throw new Problem("invalid_signature", `The delivery has no ${name} header.`);
}

export function assertFresh(timestamp: string, now: number): void {
  if (/^\d+$/.test(timestamp) && Math.abs(Math.floor(now / 1000) - Number(timestamp)) <= tolerance) return;
  throw new Problem("invalid_signature", `The delivery's timestamp is not within ${tolerance} s of our clock.`);
}

/** A sender lists several signatures while its secret is being changed. */
export const includesSignature = (given: string[], expected: string): boolean =>
  given.some((signature) => matchesSecret(signature, expected));
