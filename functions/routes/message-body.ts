import { maxFiles } from "../../shared/conversation/admission.ts";
import type { NewFile } from "../../shared/conversation/attachments.ts";
import type { NewMessage } from "../../shared/conversation/send.ts";
import { fromBase64 } from "../../shared/util/bytes.ts";
import { isRecord } from "../../shared/util/json.ts";
import { Problem } from "../../shared/util/problem.ts";
import type { ApiContext } from "../http/context.ts";
import {
  asciiHeader,
  check,
  isMultipart,
  mediaTypeOf,
  parseJson,
  readFormData,
  readJson,
  requestSchemas,
} from "../http/input.ts";
import type { MessageBody } from "../http/request-schemas.ts";

/** A message as JSON, with small files in base64, or as a form with its files beside it. */
export async function readMessage(c: ApiContext): Promise<NewMessage> {
  const { body, uploads } = isMultipart(c)
    ? await readForm(c)
    : { body: await checkBody(await readJson(c)), uploads: [] };
  return { ...toNewMessage(c, body, uploads), key: asciiHeader(c, "Idempotency-Key") };
}

/** Text alone, as most messages are, needs no schema. */
async function checkBody(body: unknown): Promise<MessageBody> {
  if (isRecord(body) && typeof body.text === "string" && Object.keys(body).length === 1) return { text: body.text };
  return check((await requestSchemas()).messageBody, body);
}

export function toNewMessage(c: ApiContext, body: MessageBody, uploads: NewFile[] = []): NewMessage {
  const { text = "", attachments = [], unattended, ...rest } = body;
  const files = [...uploads, ...attachments.map(decodeAttachment)].map((file) => checkFile(c, file));
  if (files.length > maxFiles) throw new Problem("invalid_request", `A message takes at most ${maxFiles} attachments.`);
  if (body.output) checkOutput(c, body.output);
  if (!text.trim() && files.length === 0) throw new Problem("invalid_request", "text must not be empty.");
  return {
    ...rest,
    text: text.trim() && text.toWellFormed(),
    files,
    caller: c.get("caller"),
    unattended: unattended || undefined,
  };
}

/** References and patterns can make validation take hours, so only the operator may send them. */
function checkOutput(c: ApiContext, schema: object): void {
  const json = JSON.stringify(schema);
  if (json.length > 20_000) throw new Problem("too_large", "output must be at most 20,000 characters of JSON.");
  const [keyword] = /(?<=")(\$\w*ref|pattern|format)(?=":[^{])|patternProperties/i.exec(json) ?? [];
  if (keyword && c.get("caller").kind !== "operator")
    throw new Problem("invalid_request", `An end user's output schema cannot use ${keyword}. Set it on an agent.`);
}

/** `text` and `agent` may be plain fields. Anything else goes into a `message` field, as JSON. */
async function readForm(c: ApiContext): Promise<{ body: MessageBody; uploads: NewFile[] }> {
  const { bodyBytes, attachmentBytes } = c.get("runtime").settings.limits;
  const form = await readFormData(c, attachmentBytes + bodyBytes, "attachmentBytes");

  const fields: [string, unknown][] = [];
  const uploads: NewFile[] = [];
  let characters = 0;
  for (const [name, value] of form) {
    if (typeof value !== "string") {
      uploads.push({ name: value.name, mediaType: value.type, bytes: new Uint8Array(await value.arrayBuffer()) });
      continue;
    }
    characters += value.length;
    if (characters > bodyBytes)
      throw new Problem("too_large", `The form's text is larger than ${bodyBytes} bytes (limits.bodyBytes).`);
    fields.push(
      ...(name === "message"
        ? Object.entries(await checkBody(parseJson(c, value)))
        : [[name, value] as [string, unknown]]),
    );
  }
  return { body: await checkBody(Object.fromEntries(fields)), uploads };
}

export function decodeAttachment(
  { name, type, data }: { name?: string; type: string; data: string },
  index: number,
): NewFile {
  if (!/^[\w+/\s-]*(?:={1,2}\s*)?$/.test(data))
    throw new Problem("invalid_request", `attachments.${index}.data must be base64.`);
  return { name: name ?? "", mediaType: type, bytes: fromBase64(data) };
}

/** Applies the limit, and makes the name and type safe to store and show. */
function checkFile(c: ApiContext, file: NewFile): NewFile {
  const { attachmentBytes } = c.get("runtime").settings.limits;
  const name =
    file.name
      .replace(/[\p{Cc}<>]/gu, "_")
      .slice(0, 255)
      .toWellFormed()
      .trim() || "attachment";
  const mediaType = mediaTypeOf(file.mediaType) || "application/octet-stream";
  if (!/^[\w.+-]{1,127}\/[\w.+-]{1,127}$/.test(mediaType))
    throw new Problem("invalid_request", `The type of ${name} must be a media type, such as image/png.`);
  if (file.bytes.length === 0) throw new Problem("invalid_request", `The file "${name}" is empty.`);
  if (file.bytes.length > attachmentBytes)
    throw new Problem("too_large", `${name} is larger than ${attachmentBytes} bytes (limits.attachmentBytes).`);
  return { name, mediaType, bytes: file.bytes };
}
