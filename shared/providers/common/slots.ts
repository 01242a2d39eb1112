import type { FilePart } from "../../conversation/content.ts";
import { fromBase64, toBase64, toText } from "../../util/bytes.ts";
import { randomId } from "../../util/crypto.ts";

// A rendered entry holds a slot in place of each file. So it can be kept, and a large file never becomes a string.

export interface Slot {
  file: FilePart;
  as: "base64" | "text";
}

/** A stretch of a request: JSON that is ready to be sent, or a file's place. */
export type Piece = string | Slot;

let mark: string | undefined;

/** No text can forge a slot, because the random mark around it is never sent, stored or logged. */
function slot(content: Slot): string {
  mark ??= `<${randomId()}>`;
  return mark + toBase64(JSON.stringify(content)) + mark;
}

/** Put this in a string, where the file's base64 belongs. */
export const base64Slot = (file: FilePart): string => slot({ file, as: "base64" });

/** Put this in a string, where the file's text belongs. The text is defused. */
export const textSlot = (file: FilePart): string => slot({ file, as: "text" });

/** Cuts a stretch of JSON at its slots, and mends its text. */
export const splitAtSlots = (json: string): Piece[] =>
  (mark ? json.split(mark) : [json]).map((piece, i) =>
    i % 2 ? JSON.parse(toText(fromBase64(piece))) : wellFormed(piece),
  );

/** Half of an emoji, left by a cut in some user's or tool's text, would make an API refuse every later request. */
const wellFormed = (json: string) =>
  json.includes("\\ud")
    ? json.replace(/\\(?:\\|ud[89a-f]..)/g, (found) => (found.length > 2 ? "\ufffd" : found))
    : json;
