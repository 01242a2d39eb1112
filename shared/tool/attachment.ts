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
  const response = await open(source, signal);
  if (!response.ok) {
    await response.body?.cancel();
    throw new Error(`the attachment's server answered ${response.status}`);
  }
  const bytes = await readUpTo(response, maxBytes, signal);
  const { default: mime } = await import("mime/lite");
  const name = details.name || (source instanceof File ? source.name : nameInUrl(response.url));
  const start = String.fromCharCode(...bytes.subarray(0, 12));
  const mediaType =
    plainType(details.type) ??
    Object.entries(signatures).find(([, signature]) => signature.test(start))?.[0] ??
    plainType(response.headers.get("content-type")) ??
    mime.getType(name) ??
    unknownType;
  return { name: name || `attachment.${mime.getExtension(mediaType) ?? "bin"}`, mediaType, bytes };
}

async function open(source: Source, signal: AbortSignal): Promise<Response> {
  if (source instanceof Response) return source;
  if (source instanceof Blob || source instanceof ArrayBuffer || ArrayBuffer.isView(source)) {
    return new Response(source as BodyInit);
  }
  if (/^(https?|data):/i.test(String(source))) return fetch(source, { signal });
  throw new Error("attachment() takes bytes, a Blob, a Response or a URL. For text, pass new Blob([text])");
}

async function readUpTo(response: Response, maxBytes: number, signal: AbortSignal): Promise<Uint8Array> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  const write = (chunk: Uint8Array<ArrayBuffer>) => {
    size += chunk.length;
    if (size > maxBytes) throw new Error(`an attachment is larger than ${maxBytes} bytes (limits.attachmentBytes)`);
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
