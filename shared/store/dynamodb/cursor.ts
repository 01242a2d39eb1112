import { fromBase64, toBase64, toText } from "../../util/bytes.ts";
import { Problem } from "../../util/problem.ts";
import type { PageRequest } from "../store.ts";

const longestKeyBytes = 1024;

export const cursorAfter = (key: string): string => toBase64(key, "base64url");

/** The last key of the page before. Cursors come from clients, and AWS would call a wrong one our fault. */
export function keyBefore({ cursor, prefix }: PageRequest): string | undefined {
  if (!cursor) return undefined;
  const key = toText(fromBase64(cursor));
  if (key !== "" && key.startsWith(prefix) && Buffer.byteLength(key) <= longestKeyBytes) return key;
  throw new Problem("invalid_request", "The cursor does not belong to this listing.");
}
