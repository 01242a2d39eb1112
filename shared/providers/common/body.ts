import { Buffer } from "node:buffer";
import { toBytes } from "../../util/bytes.ts";
import { ModelError } from "../model-error.ts";
import type { ModelIo } from "../provider.ts";
import { base64Slices, readSlot } from "./file-chunks.ts";
import type { JsonText } from "./json-text.ts";
import { type Piece, splitAtSlots } from "./slots.ts";

export interface RequestBody {
  body: string | ReadableStream<Uint8Array>;
  headers: Record<string, string>;
  /** Goes through a stream's bytes once more, to sign them. */
  chunks?(): AsyncGenerator<Uint8Array>;
}

/** In characters. A string is cheapest to send, but beyond this its copies would crowd a Worker's memory. */
const longestString = 3_000_000;

/** Text files, and others up to this many bytes in all, are read side by side. The rest pass through as they are sent. */
const readAhead = 3_000_000;

/** Each chunk of a stream costs a write to the socket. */
const chunkCharacters = 64_000;

/** Fills the slots of a request, and shows it under `TOOLROUND_DEBUG`. `maxBytes` is the API's limit. */
export async function requestBody(json: JsonText, io: ModelIo, maxBytes: number): Promise<RequestBody> {
  const rendered = textsOf(json).flatMap(splitAtSlots);
  io.onPayload?.(JSON.parse(rendered.map(shown).join("")));
  const pieces = rendered.every(isText) ? rendered : await withSmallFiles(rendered, io, maxBytes);
  const headers = { "Content-Type": "application/json" };
  if (pieces.every(isText) && pieces.reduce((sum, text) => sum + text.length, 0) <= longestString) {
    return { body: pieces.join(""), headers };
  }
  const size = sizeOf(pieces);
  const chunks = () => chunksOf(pieces, io);
  // Node takes the length from the header, and workerd from the stream.
  return { body: streamOf(chunks(), size), headers: { ...headers, "Content-Length": `${size}` }, chunks };
}

/** One text, unless it would be too long. */
function textsOf(json: JsonText): string[] {
  const texts: string[] = [];
  // Adding strings copies nothing until the sum is read.
  let whole = "";
  function add(piece: JsonText) {
    if (typeof piece !== "string") return piece.forEach(add);
    texts.push(piece);
    whole += piece;
  }
  add(json);
  return whole.length <= longestString ? [whole] : texts;
}

async function withSmallFiles(pieces: Piece[], io: ModelIo, maxBytes: number): Promise<Piece[]> {
  const expected = sizeOf(pieces);
  if (expected > maxBytes) {
    throw new ModelError(
      "context_length",
      `With its files the request has ${expected} bytes. The limit is ${maxBytes}.`,
    );
  }
  let room = readAhead;
  return Promise.all(
    pieces.map((piece) => {
      if (isText(piece)) return piece;
      if (piece.as === "text") return readSlot(piece, io);
      if (piece.file.size > room) return piece;
      room -= piece.file.size;
      return readSlot(piece, io);
    }),
  );
}

async function* chunksOf(pieces: Piece[], io: ModelIo): AsyncGenerator<Uint8Array> {
  let text = "";
  for (const piece of pieces) {
    if (!isText(piece) || text.length >= chunkCharacters) {
      yield toBytes(text);
      text = "";
    }
    if (isText(piece)) text += piece;
    else yield* base64Slices(piece.file, io);
  }
  yield toBytes(text);
}

function streamOf(chunks: AsyncGenerator<Uint8Array>, expectedLength: number): ReadableStream<Uint8Array> {
  const source: UnderlyingDefaultSource<Uint8Array> & { expectedLength: number } = {
    expectedLength,
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: async () => void (await chunks.return(undefined)),
  };
  // No file is opened for a request that is never sent.
  return new ReadableStream(source, { highWaterMark: 0 });
}

const isText = (piece: Piece) => typeof piece === "string";

const shown = (piece: Piece) => (isText(piece) ? piece : `[${piece.file.size} bytes]`);

const sizeOf = (pieces: Piece[]) => pieces.reduce((sum, piece) => sum + expectedSize(piece), 0);

/** In bytes. Exact but for a text file, whose escapes are not known until it is read. */
function expectedSize(piece: Piece): number {
  if (isText(piece)) return Buffer.byteLength(piece);
  return piece.as === "text" ? piece.file.size : Math.ceil(piece.file.size / 3) * 4;
}
