import { toText } from "../../util/bytes.ts";
import { ModelError } from "../model-error.ts";
import type { ModelIo } from "../provider.ts";
import { base64Slices, readSlot } from "./file-chunks.ts";
import type { JsonText } from "./json-text.ts";
import { type Chunk, encoded, splitAtSlots } from "./slots.ts";

export interface RequestBody {
  /** A long one is streamed, since joining it and `fetch`'s copy of that would keep the collector busy. */
  body: string | ReadableStream<Uint8Array>;
  headers: Record<string, string>;
  /** Goes through a stream's bytes once more, to sign them. */
  batches?(): AsyncGenerator<Uint8Array[]>;
}

/** Files are read side by side up to this many bytes in all. The rest pass through one by one as they are sent. */
const readAhead = 3_000_000;

/** Fills the slots of a request, and shows it under `TOOLROUND_DEBUG`. `maxBytes` is the API's limit. */
export async function requestBody(json: JsonText, io: ModelIo, maxBytes: number): Promise<RequestBody> {
  const pieces = flattened(json);
  io.onPayload?.(JSON.parse(pieces.map(shown).join("")));
  const headers = { "Content-Type": "application/json" };
  if (pieces.length === 1 && typeof pieces[0] === "string") return { body: pieces[0], headers };

  const chunks = await withSmallFiles(pieces.map(encoded), io, maxBytes);
  const size = sizeOf(chunks);
  const batches = () => batchesOf(chunks, io);
  // Node takes the length from the header, and workerd from the stream.
  return { body: streamOf(batches(), size), headers: { ...headers, "Content-Length": `${size}` }, batches };
}

async function withSmallFiles(chunks: Chunk[], io: ModelIo, maxBytes: number): Promise<Chunk[]> {
  if (chunks.every(isBytes)) return chunks;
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

/** Strings that follow one another become one. */
function flattened(json: JsonText): (string | Chunk)[] {
  const pieces: (string | Chunk)[] = [];
  let text = "";
  function add(piece: JsonText | Chunk) {
    if (typeof piece === "string") text += piece;
    else if (Array.isArray(piece)) piece.forEach(add);
    else {
      if (text) pieces.push(...splitAtSlots(text));
      text = "";
      pieces.push(piece as Chunk);
    }
  }
  add(json);
  return pieces.concat(splitAtSlots(text));
}

const isBytes = (chunk: Chunk) => chunk instanceof Uint8Array;

function shown(piece: string | Chunk): string {
  if (typeof piece === "string") return piece;
  return isBytes(piece) ? toText(piece) : `[${piece.file.size} bytes]`;
}

const base64Size = (bytes: number) => Math.ceil(bytes / 3) * 4;

const sizeOf = (chunks: Chunk[]) => chunks.reduce((sum, chunk) => sum + expectedSize(chunk), 0);

/** Exact but for a text file, whose escapes are not known until it is read. */
function expectedSize(chunk: Chunk): number {
  if (isBytes(chunk)) return chunk.length;
  return chunk.as === "text" ? chunk.file.size : base64Size(chunk.file.size);
}
