import { toText } from "../../util/bytes.ts";
import { ModelError } from "../model-error.ts";
import type { ModelIo } from "../provider.ts";
import { base64Slices, readSlot } from "./file-chunks.ts";
import type { JsonText } from "./json-text.ts";
import { type Chunk, chunksOf } from "./slots.ts";

export interface RequestBody {
  body: Uint8Array<ArrayBuffer> | ReadableStream<Uint8Array>;
  headers: Record<string, string>;
  size: number;
  /** Goes through the body's bytes once more, to sign them. */
  batches(): AsyncGenerator<Uint8Array[]>;
}

/** A larger body is streamed, since joining it and `fetch`'s copy of that would keep the collector busy. */
const largestJoined = 64_000;

/** Files are read side by side up to this many bytes in all. The rest pass through one by one as they are sent. */
const readAhead = 3_000_000;

/** Fills the slots of a request, and shows it under `TOOLROUND_DEBUG`. `maxBytes` is the API's limit. */
export async function requestBody(json: JsonText, io: ModelIo, maxBytes: number): Promise<RequestBody> {
  let chunks = flattened(json);
  io.onPayload?.(JSON.parse(chunks.map(shown).join("")));
  if (!chunks.every(isBytes)) chunks = await withSmallFiles(chunks, io, maxBytes);

  const size = sizeOf(chunks);
  const batches = () => batchesOf(chunks, io);
  const headers: RequestBody["headers"] = { "Content-Type": "application/json" };
  if (size <= largestJoined && chunks.every(isBytes)) return { body: joined(chunks, size), headers, size, batches };
  // Node takes the length from the header, and workerd from the stream.
  headers["Content-Length"] = `${size}`;
  return { body: streamOf(batches(), size), headers, size, batches };
}

function withSmallFiles(chunks: Chunk[], io: ModelIo, maxBytes: number): Promise<Chunk[]> {
  const expected = sizeOf(chunks);
  if (expected > maxBytes) {
    throw new ModelError(
      "context_length",
      `With its files the request has ${expected} bytes. The limit is ${maxBytes}.`,
    );
  }
  let room = readAhead;
  return Promise.all(
    chunks.map((chunk) => {
      if (isBytes(chunk) || (chunk.as === "base64" && chunk.file.size > room)) return chunk;
      room -= chunk.file.size;
      return readSlot(chunk, io);
    }),
  );
}

/** All that is ready comes in one batch, which workerd sends far faster than chunk by chunk. */
async function* batchesOf(chunks: Chunk[], io: ModelIo): AsyncGenerator<Uint8Array[]> {
  const ready: Uint8Array[] = [];
  for (const chunk of chunks) {
    if (isBytes(chunk)) ready.push(chunk);
    else for await (const slice of base64Slices(chunk.file, io)) yield [...ready.splice(0), slice];
  }
  yield ready;
}

function streamOf(batches: AsyncGenerator<Uint8Array[]>, expectedLength: number): ReadableStream<Uint8Array> {
  const source: UnderlyingDefaultSource<Uint8Array> & { expectedLength: number } = {
    expectedLength,
    async pull(controller) {
      const { done, value } = await batches.next();
      if (done) controller.close();
      else for (const bytes of value) controller.enqueue(bytes);
    },
    cancel: async () => void (await batches.return(undefined)),
  };
  // No file is opened for a request that is never sent.
  return new ReadableStream(source, { highWaterMark: 0 });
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

const sizeOf = (chunks: Chunk[]) => chunks.reduce((sum, chunk) => sum + expectedSize(chunk), 0);

/** Exact but for a text file, whose escapes are not known until it is read. */
function expectedSize(chunk: Chunk): number {
  if (isBytes(chunk)) return chunk.length;
  return chunk.as === "text" ? chunk.file.size : base64Size(chunk.file.size);
}

function joined(chunks: Uint8Array[], size: number): Uint8Array<ArrayBuffer> {
  const body = new Uint8Array(size);
  let at = 0;
  for (const chunk of chunks) {
    body.set(chunk, at);
    at += chunk.length;
  }
  return body;
}
