import { type ConversationKey, keyFromText, keyToText } from "../runtime/identity.ts";
import { fromBase64, toBase64, toText } from "../util/bytes.ts";

/** The public id of an approval or a call. It names its conversation, so it leads to the log with no index. */
export const toReference = (key: ConversationKey, id: string): string =>
  `${toBase64(keyToText(key), "base64url")}.${id}`;

export function parseReference(reference: string): { key: ConversationKey; id: string } | undefined {
  const [, encoded, id] = /^([\w-]{1,600})\.([\w.-]{1,64})$/.exec(reference) ?? [];
  if (!encoded || !id) return undefined;
  const key = keyFromText(toText(fromBase64(encoded)));
  return toReference(key, id) === reference ? { key, id } : undefined;
}
