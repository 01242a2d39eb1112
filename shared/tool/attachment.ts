import { Buffer } from "node:buffer";
import { unescape as percentDecode } from "node:querystring";
import { type Attachment, attachmentBrand, type FileContent } from "./returned.ts";

/** Bytes, or where to get them. A string is a URL. */
type Source = ArrayBuffer | ArrayBufferView | Blob | Response | URL | string;

interface Details {
  name?: string;
  /** A media type, such as `image/png`. */
  type?: string;
}

const unknownType = "application/octet-stream";

/** How the files that models can see begin. */
const signatures = {
  "image/png": /^\x89PNG/,
  "image/jpeg": /^\xff\xd8\xff/,
  "image/gif": /^GIF8[79]a/,
  "image/webp": /^RIFF.{4}WEBP/s,
  "application/pdf": /^%PDF-/,
};

/**
 * A file for the model. Return it from `execute`, alone or in an array with text.
 *
 * @example
 * execute: async () => ["Sales by month:", attachment(await drawChart(), { name: "sales.png" })]
 */
export const attachment = (source: Source, details: Details = {}): Attachment => ({
  [attachmentBrand]: (maxBytes, signal) => read(source, details, maxBytes, signal),
});

async function read(source: Source, details: Details, maxBytes: number, signal: AbortSignal): Promise<FileContent> {
  const { bytes, url = "", type } = await load(source, maxBytes, signal);
  assertFits(bytes.length, maxBytes);
  const { default: mime } = await import("mime/lite");
  const name = details.name || (source instanceof File ? source.name : nameInUrl(url));
  const start = String.fromCharCode(...bytes.subarray(0, 12));
  const mediaType =
    plainType(details.type) ??
    Object.entries(signatures).find(([, signature]) => signature.test(start))?.[0] ??
    plainType(type) ??
    mime.getType(name) ??
    unknownType;
  return { name: name || `attachment.${mime.getExtension(mediaType) ?? "bin"}`, mediaType, bytes };
}

interface Loaded {
  bytes: Uint8Array;
  url?: string;
  type?: string | null;
}

/** What is in memory already is not streamed, which would hold it twice more. */
async function load(source: Source, maxBytes: number, signal: AbortSignal): Promise<Loaded> {
  if (source instanceof ArrayBuffer) return { bytes: new Uint8Array(source) };
  if (ArrayBuffer.isView(source)) return { bytes: new Uint8Array(source.buffer, source.byteOffset, source.byteLength) };
  if (source instanceof Blob) {
    assertFits(source.size, maxBytes);
    return { bytes: await source.bytes(), type: source.type };
  }
  if (!(source instanceof Response) && !/^(https?|data):/i.test(String(source)))
    throw new Error("attachment() takes bytes, a Blob, a Response or a URL. For text, pass new Blob([text])");
  const response = source instanceof Response ? source : await fetch(source, { signal });
  if (!response.ok) {
    await response.body?.cancel();
    throw new Error(`the attachment's server answered ${response.status}`);
  }
  const bytes = await readUpTo(response, maxBytes, signal);
  return { bytes, url: response.url, type: response.headers.get("content-type") };
}

function assertFits(size: number, maxBytes: number): void {
  if (size > maxBytes) throw new Error(`an attachment is larger than ${maxBytes} bytes (limits.attachmentBytes)`);
}

async function readUpTo(response: Response, maxBytes: number, signal: AbortSignal): Promise<Uint8Array> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  const write = (chunk: Uint8Array<ArrayBuffer>) => {
    size += chunk.length;
    assertFits(size, maxBytes);
    chunks.push(chunk);
  };
  await response.body?.pipeTo(new WritableStream({ write }), { signal });
  return Buffer.concat(chunks);
}

function plainType(type: string | null | undefined): string | undefined {
  const plain = type?.toLowerCase().match(/^\s*([\w.+-]+\/[\w.+-]+)/)?.[1];
  return plain === unknownType ? undefined : plain;
}

const nameInUrl = (url: string) =>
  percentDecode((url.startsWith("http") && new URL(url).pathname.split("/").pop()) || "");
