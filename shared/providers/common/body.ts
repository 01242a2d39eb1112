import { Buffer, isUtf8 } from "node:buffer";
import type { FilePart } from "../../conversation/content.ts";
import { defuse, notice } from "../../conversation/notice.ts";
import { fromBase64, toBase64, toText } from "../../util/bytes.ts";
import { randomId } from "../../util/crypto.ts";
import { ModelError } from "../model-error.ts";
import type { ModelIo } from "../provider.ts";

// A rendered entry holds a slot in place of each file. So it can be kept, and a large file never becomes a string.

interface Slot {
  file: FilePart;
  as: "base64" | "text";
}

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

/** Fills the slots of a request, and shows it under `TOOLROUND_DEBUG`. `maxBytes` is the API's limit. */
export async function requestBody(
  rendered: string,
  io: ModelIo,
  maxBytes: number,
): Promise<string | Uint8Array<ArrayBuffer>> {
  const json = wellFormed(rendered);
  const pieces = (mark ? json.split(mark) : [json]).map((piece, i): string | Slot =>
    i % 2 ? JSON.parse(toText(fromBase64(piece))) : piece,
  );
  io.onPayload?.(JSON.parse(pieces.map(shown).join("")));
  if (pieces.length === 1) return json;

  const expected = pieces.reduce((sum, piece) => sum + expectedSize(piece), 0);
  if (expected > maxBytes) {
    throw new ModelError(
      "context_length",
      `With its files the request has ${expected} bytes. The limit is ${maxBytes}.`,
    );
  }
  return joined(await Promise.all(pieces.map((piece) => (typeof piece === "string" ? piece : read(piece, io)))));
}

/** Half of an emoji, left by a cut in some user's or tool's text, would make an API refuse every later request. */
const wellFormed = (json: string) =>
  /\\ud[89a-f]/.test(json)
    ? json.replace(/\\(?:\\|ud[89a-f]..)/g, (found) => (found.length > 2 ? "\ufffd" : found))
    : json;

const shown = (piece: string | Slot) => (typeof piece === "string" ? piece : `[${piece.file.size} bytes]`);

const base64Size = (bytes: number) => Math.ceil(bytes / 3) * 4;

function expectedSize(piece: string | Slot): number {
  if (typeof piece === "string") return piece.length;
  return piece.as === "text" ? piece.file.size : base64Size(piece.file.size);
}

const notUtf8 = notice(
  "UnsupportedAttachmentError: this file is not UTF-8 text, so it cannot be shown. It may be UTF-16 or Windows-1252. " +
    "The file is stored.",
).text;

async function read({ file, as }: Slot, io: ModelIo): Promise<string | Uint8Array> {
  const bytes = await io.readFile(file);
  if (as === "base64") return bytes;
  return JSON.stringify(isUtf8(bytes) ? defuse(toText(bytes)) : notUtf8).slice(1, -1);
}

/** A multiple of three, so that no slice but the last is padded. */
const sliceBytes = 3 * 2 ** 14;

/** Writes text as UTF-8, and bytes as base64. */
function joined(pieces: (string | Uint8Array)[]): Uint8Array<ArrayBuffer> {
  const sizes = pieces.map((piece) =>
    typeof piece === "string" ? Buffer.byteLength(piece) : base64Size(piece.length),
  );
  const body = Buffer.alloc(sizes.reduce((sum, size) => sum + size));
  let at = 0;
  for (const piece of pieces) {
    if (typeof piece === "string") at += body.write(piece, at);
    else {
      for (let from = 0; from < piece.length; from += sliceBytes) {
        at += body.write(toBase64(piece.subarray(from, from + sliceBytes)), at, "latin1");
      }
    }
  }
  return body;
}
