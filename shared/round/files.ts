import type { Entry, FilePart } from "../conversation/content.ts";
import type { Event } from "../conversation/events.ts";
import type { History } from "../conversation/history.ts";
import { inPlaceOf, mapFiles } from "../conversation/prompt.ts";
import { isTextFile } from "../providers/common/parts.ts";
import type { Model } from "../runtime/models.ts";
import { own } from "../util/json.ts";

/** A file that the model cannot take. The model is told in the file's place, and the client in `warnings`. */
class UnsupportedAttachmentError extends Error {
  override readonly name = "UnsupportedAttachmentError";
  readonly code = "unsupported_attachment";

  constructor(file: FilePart, tool: string | undefined, model: string, maxBytes: number | undefined) {
    const reason = maxBytes ? `it has ${file.size} bytes, and the most is ${maxBytes}` : "it does not take that type";
    const origin = tool ? `the tool ${tool}` : "the user";
    super(`${model} cannot be shown a file of type ${file.mediaType} from ${origin}: ${reason}. The file is stored.`);
  }
}

/** Puts an explanation in the place of each file that the model cannot take. The log keeps the file for other models. */
export function fitFiles(
  history: History,
  entries: Entry[],
  { name, traits }: Model,
): { entries: Entry[]; warnings: Event[] } {
  const limitOf = (file: FilePart) =>
    own(traits.files, file.mediaType) ?? (isTextFile(file) ? traits.files["text/*"] : undefined);
  const fits = (file: FilePart) => file.size <= (limitOf(file) || -1);
  // Providers keep what they have rendered for as long as they are given the same entries.
  if (history.files.every(fits)) return { entries, warnings: [] };

  const known = new Set(history.warnings.map(({ message }) => message));
  const warnings: Event[] = [];
  const fitted = mapFiles(entries, (file, tool) => {
    if (fits(file)) return file;
    const error = new UnsupportedAttachmentError(file, tool, name, limitOf(file));
    const message = `${error} Its name is ${file.name}.`;
    if (!known.has(message)) warnings.push({ type: "warned", warning: { code: error.code, message } });
    known.add(message);
    return inPlaceOf(file, String(error));
  });
  return { entries: fitted, warnings };
}
