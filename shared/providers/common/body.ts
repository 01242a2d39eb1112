import { isUtf8 } from "node:buffer";
import { defuse, notice } from "../../conversation/notice.ts";
import { toBase64, toBytes, toText } from "../../util/bytes.ts";
import { ModelError } from "../model-error.ts";
import type { ModelIo } from "../provider.ts";
import type { JsonText } from "./json-text.ts";
import { type Chunk, chunksOf, type Slot } from "./slots.ts";

export interface RequestBody {
  body: Uint8Array<ArrayBuffer> | ReadableStream<Uint8Array>;
  headers: Record<string, string>;
}

/** A larger body is streamed, since joining it and `fetch`'s copy of that would keep the collector busy. */
const largestJoined = 64_000;

/** Fills the slots of a request, and shows it under `TOOLROUND_DEBUG`. `maxBytes` is the API's limit. */
export async function requestBody(json: JsonText, io: ModelIo, maxBytes: number): Promise<RequestBody> {
  const chunks = await filled(json, io, maxBytes);
  const size = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
  if (size <= largestJoined) return { body: joined(chunks), headers: { "Content-Type": "application/json" } };
  const source = {
    // workerd takes the length from the stream, and Node from the header.
    expectedLength: size,
    start(controller: ReadableStreamDefaultController<Uint8Array>) {
      for (const chunk of chunks) controller.enqueue(chunk);
      controller.close();
    },
  };
  return {
    body: new ReadableStream(source),
    headers: { "Content-Type": "application/json", "Content-Length": `${size}` },
  };
}

/** For an API whose requests are signed. */
export const wholeBody = async (json: JsonText, io: ModelIo, maxBytes: number): Promise<Uint8Array> =>
  joined(await filled(json, io, maxBytes));

async function filled(json: JsonText, io: ModelIo, maxBytes: number): Promise<Uint8Array[]> {
  const chunks = flattened(json);
  io.onPayload?.(JSON.parse(chunks.map(shown).join("")));
  if (chunks.every(isBytes)) return chunks;

  const expected = chunks.reduce((sum, chunk) => sum + expectedSize(chunk), 0);
  if (expected > maxBytes) {
    throw new ModelError(
      "context_length",
      `With its files the request has ${expected} bytes. The limit is ${maxBytes}.`,
    );
  }
  return (await Promise.all(chunks.map((chunk) => (isBytes(chunk) ? [chunk] : read(chunk, io))))).flat();
}

function flattened(json: JsonText): Chunk[] {
  const chunks: Chunk[] = [];
  let text = "";
  function add(piece: JsonText | Chunk) {
    if (typeof piece === "string") text += piece;
    else if (Array.isArray(piece)) piece.forEach(add);
    else {
      if (text) chunks.push(...chunksOf(text));
      text = "";
      chunks.push(piece as Chunk);
    }
  }
  add(json);
  return chunks.concat(chunksOf(text));
}

const isBytes = (chunk: Chunk) => chunk instanceof Uint8Array;

const shown = (chunk: Chunk) => (isBytes(chunk) ? toText(chunk) : `[${chunk.file.size} bytes]`);

const base64Size = (bytes: number) => Math.ceil(bytes / 3) * 4;

function expectedSize(chunk: Chunk): number {
  if (isBytes(chunk)) return chunk.length;
  return chunk.as === "text" ? chunk.file.size : base64Size(chunk.file.size);
}

const notUtf8 = notice(
  "UnsupportedAttachmentError: this file is not UTF-8 text, so it cannot be shown. It may be UTF-16 or Windows-1252. " +
    "The file is stored.",
).text;

/** A multiple of three, so that no slice but the last is padded. */
const sliceBytes = 3 * 2 ** 14;

async function read({ file, as }: Slot, io: ModelIo): Promise<Uint8Array[]> {
  const bytes = await io.readFile(file);
  if (as === "base64")
    return Array.from({ length: Math.ceil(bytes.length / sliceBytes) }, (_, i) =>
      toBytes(toBase64(bytes.subarray(i * sliceBytes, (i + 1) * sliceBytes))),
    );
  return [toBytes(JSON.stringify(isUtf8(bytes) ? defuse(toText(bytes)) : notUtf8).slice(1, -1))];
}

function joined(chunks: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const body = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    body.set(chunk, at);
    at += chunk.length;
  }
  return body;
}
