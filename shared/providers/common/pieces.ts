import type { FilePart, InputPart, ToolResult } from "../../conversation/content.ts";
import { fileAsText, isBlank, isTextFile, nothing, sourcesAsJson, textWithin } from "./parts.ts";
import { base64Slot } from "./slots.ts";

export const imageTypes = ["image/png", "image/jpeg", "image/webp", "image/gif"];

/** Less than these APIs take, since every round sends all of it again. */
export const largestRequest = 36_000_000;

/** Its base64 leaves room in a request for the rest of the history. */
const largestFile = 24_000_000;

/** The `files` of a model that takes text and these media types. */
export const filesOf = (types: readonly string[], contextWindow: number): Record<string, number> => ({
  ...textWithin(contextWindow),
  ...Object.fromEntries(types.map((type) => [type, largestFile])),
});

export const dataUrl = (file: FilePart): string => `data:${file.mediaType};base64,${base64Slot(file)}`;

/** What a message or a result says, as texts that are not blank and files that are not text. Never empty. */
export function piecesOf({ parts, isError }: { parts: ToolResult["parts"]; isError?: boolean }): InputPart[] {
  const pieces: InputPart[] = [];
  for (const part of parts) {
    if (part.type === "sources") pieces.push({ type: "text", text: sourcesAsJson(part) });
    else if (part.type === "file") pieces.push(isTextFile(part) ? { type: "text", text: fileAsText(part) } : part);
    else if (!isBlank(part.text)) pieces.push(part);
  }
  if (isError) pieces.unshift({ type: "text", text: "The call failed." });
  return pieces.length > 0 ? pieces : [{ type: "text", text: nothing }];
}

export const isFile = (piece: InputPart): piece is FilePart => piece.type === "file";

/** The texts as one, for where an API takes a single string. Each file leaves its type in its place. */
export const joinedText = (pieces: readonly InputPart[]): string =>
  pieces.map((piece) => (isFile(piece) ? `(${piece.mediaType} file attached)` : piece.text)).join("\n\n");
