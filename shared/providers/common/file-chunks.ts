import { isUtf8 } from "node:buffer";
import type { FilePart } from "../../conversation/content.ts";
import { defuse, notice } from "../../conversation/notice.ts";
import { toBase64, toBytes, toText } from "../../util/bytes.ts";
import type { ModelIo } from "../provider.ts";
import type { Slot } from "./slots.ts";

const notUtf8 = notice(
  "UnsupportedAttachmentError: this file is not UTF-8 text, so it cannot be shown. It may be UTF-16 or Windows-1252. " +
    "The file is stored.",
).text;

/** What stands in a slot, read whole. */
export async function readSlot({ file, as }: Slot, io: ModelIo): Promise<string> {
  const bytes = await io.readFile(file);
  if (as === "base64") return toBase64(bytes);
  return JSON.stringify(isUtf8(bytes) ? defuse(toText(bytes)) : notUtf8).slice(1, -1);
}

/** A multiple of three, so that no slice but the last is padded. */
const sliceBytes = 3 * 2 ** 14;

/** A file's base64, of which only one slice is in memory at a time. */
export async function* base64Slices(file: FilePart, io: ModelIo): AsyncGenerator<Uint8Array> {
  const reader = (await io.openFile(file)).getReader({ mode: "byob" });
  try {
    let slice = new Uint8Array(sliceBytes);
    for (let left = file.size; left > 0; left -= sliceBytes) {
      const wanted = Math.min(left, sliceBytes);
      const { value } = await reader.read(slice.subarray(0, wanted), { min: wanted });
      if (value?.length !== wanted) throw new Error("A stored file ended early.");
      yield toBytes(toBase64(value));
      slice = new Uint8Array(value.buffer);
    }
  } finally {
    await reader.cancel();
  }
}
