import { defaultLimits, type Limits } from "../config/limits.ts";
import type { FilePart, SourcesPart, ToolResult } from "../conversation/content.ts";
import { defuse } from "../conversation/notice.ts";
import { toBytes } from "../util/bytes.ts";
import { messageOf } from "../util/errors.ts";
import { isRecord } from "../util/json.ts";
import { type Attachment, attachmentBrand, type FileContent, isAttachment, isSearchResults } from "./returned.ts";

export interface ResultIo {
  saveFile(file: FileContent): Promise<FilePart>;
  limits: Limits;
  signal: AbortSignal;
}

type Part = ToolResult["parts"][number];

const clean = (text: string) => defuse(text).toWellFormed();

const textPart = (text: string): Part => ({ type: "text", text: clean(text) });

export function errorResult(text: string): ToolResult {
  return { parts: cut([textPart(text)], defaultLimits.resultCharacters), isError: true };
}

/** Turns whatever a tool returned into a result that can be stored and sent. Never rejects. */
export async function toResult(returned: unknown, io: ResultIo): Promise<ToolResult> {
  try {
    const parts: Part[] = [];
    for (const piece of piecesOf(returned)) parts.push(isAttachment(piece) ? await save(piece, io) : piece);
    const result: ToolResult = { parts: cut(parts, io.limits.resultCharacters) };
    if (isFailure(returned)) result.isError = true;
    if (result.parts === parts) return result;
    const bytes = toBytes(parts.flatMap(textsOf).join("\n"));
    return { ...result, whole: await io.saveFile({ name: "result.txt", mediaType: "text/plain", bytes }) };
  } catch (error) {
    return errorResult(`The tool did run, but its result cannot be delivered: ${messageOf(error)}`);
  }
}

/** `{ error: null, data }` and `{ mean: 3, error: 0.2 }` are data. */
function isFailure(value: unknown): boolean {
  if (value instanceof Error) return true;
  return (
    isRecord(value) &&
    Boolean(value.error) &&
    typeof value.error !== "number" &&
    !(Array.isArray(value.error) && value.error.length === 0)
  );
}

function piecesOf(value: unknown): (Part | Attachment)[] {
  if (value === undefined) return [];
  if (typeof value === "string") return [textPart(value)];
  if (value instanceof Error) return [textPart(messageOf(value))];
  if (isAttachment(value)) return [value];
  if (isSearchResults(value)) return [{ type: "sources", sources: value.sources.map(cleanSource) }];
  if (Array.isArray(value) && value.some((item) => isAttachment(item) || isSearchResults(item))) {
    return value.flatMap((item) => piecesOf(item ?? undefined));
  }
  if (isRecord(value) && typeof value.error === "string" && value.error && Object.keys(value).length === 1) {
    return [textPart(value.error)];
  }
  const nested: Attachment[] = [];
  const json = JSON.stringify(value, function (this: Record<string, unknown>, key, item) {
    // The original, because a Buffer's own `toJSON` has already spelled it out in numbers.
    if (isBytes(this[key])) throw new Error("it holds bytes, a Blob or a Response that is not wrapped in attachment()");
    return isAttachment(item) ? `(attachment ${nested.push(item)})` : carried(item);
  });
  if (json === undefined) throw new Error(`it is a ${typeof value}, not data`);
  return [textPart(json), ...nested];
}

const isBytes = (value: unknown): boolean =>
  typeof value === "object" &&
  [Uint8Array, ArrayBuffer, DataView, Blob, Response].some((kind) => value instanceof kind);

/** Gives a JSON form to the values that `JSON.stringify` would refuse, or would turn into `null` or `{}`. */
function carried(value: unknown): unknown {
  if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) return String(value);
  if (typeof value !== "object" || value === null || value.constructor === Object || Array.isArray(value)) return value;
  if (value instanceof Error) return messageOf(value);
  if (value instanceof RegExp) return String(value);
  // Objects as keys would all become one name, so such a map goes as its entries.
  if (value instanceof Map && value.keys().every((key) => typeof key !== "object")) return Object.fromEntries(value);
  if (value instanceof Promise || Symbol.asyncIterator in value)
    throw new Error("it holds an unread promise or stream");
  return Symbol.iterator in value ? [...(value as Iterable<unknown>)] : value;
}

function cleanSource({ source, title, text }: SourcesPart["sources"][number]) {
  return { source: clean(String(source ?? "")), title: clean(String(title ?? "")), text: clean(String(text ?? "")) };
}

async function save(attachment: Attachment, io: ResultIo): Promise<FilePart> {
  const file = await attachment[attachmentBrand](io.limits.attachmentBytes, io.signal);
  return io.saveFile({ ...file, name: clean(file.name.slice(0, 255)) });
}

function textsOf(part: Part): string[] {
  if (part.type === "sources") return part.sources.flatMap(({ source, title, text }) => [source, title, text]);
  return part.type === "text" ? [part.text] : [];
}

/** Keeps the first `limit` characters and every file. Returns the same array if all of it fits. */
export function cut(parts: Part[], limit: number): Part[] {
  const total = parts.flatMap(textsOf).reduce((sum, text) => sum + text.length, 0);
  if (total <= limit) return parts;
  let room = limit;
  const take = (text: string) => {
    const kept = text.slice(0, room);
    room -= kept.length;
    return kept.toWellFormed();
  };
  const kept = parts.flatMap((part): Part[] => {
    if (part.type === "file") return [part];
    if (room === 0) return [];
    if (part.type === "text") return [{ ...part, text: take(part.text) }];
    const sources = part.sources.flatMap(({ source, title, text }) =>
      room > 0 ? { source: take(source), title: take(title), text: take(text) } : [],
    );
    return [{ ...part, sources }];
  });
  return [...kept, textPart(`\n[Cut: these are the first ${limit} of ${total} characters.]`)];
}
