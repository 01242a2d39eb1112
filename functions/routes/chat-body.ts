import type { Buffer } from "node:buffer";
import * as z from "zod/mini";
import { keyOfUiMessage } from "../../shared/chat/ids.ts";
import type { NewMessage } from "../../shared/conversation/send.ts";
import { toBytes } from "../../shared/util/bytes.ts";
import { isRecord } from "../../shared/util/json.ts";
import { Problem } from "../../shared/util/problem.ts";
import type { ApiContext } from "../http/context.ts";
import { decodeInPlace, liftDataUrls } from "../http/data-urls.ts";
import { check, mediaTypeOf, parseJson, readBytes } from "../http/input.ts";
import { decisionBody, messageBody } from "../http/request-schemas.ts";
import { decodeAttachment, toNewMessage } from "./message-body.ts";

const maxMessages = 10_000;

const uiMessage = z.object({
  id: z.string().check(z.minLength(1), z.maxLength(200)),
  role: z.enum(["user", "assistant", "system"]),
  parts: z.array(z.unknown()),
});

/** Fields that a page adds for its own purposes are dropped. */
export const chatBody = z.object({
  id: z.string(),
  messages: z.array(uiMessage).check(z.minLength(1)),
  trigger: z.optional(z.enum(["submit-message", "regenerate-message"])),
  messageId: z.nullish(z.string()),
  agent: messageBody.shape.agent,
  tools: messageBody.shape.tools,
});

/** `payloads` holds the base64 of large files, whose URLs end in its keys. */
export type ChatBody = z.output<typeof chatBody> & { payloads?: Map<string, Buffer> };
export type PostedMessage = z.output<typeof uiMessage>;

const textPart = z.object({ text: z.string() });
const filePart = z.object({ url: z.string(), mediaType: z.string(), filename: z.optional(z.string()) });
const responsePart = z.object({
  approval: z.object({ id: z.string(), approved: z.boolean(), reason: decisionBody.shape.reason }),
});

export const partsOfType = ({ parts }: PostedMessage, type: string): unknown[] =>
  parts.filter((part) => isRecord(part) && part.type === type);

const isResponse = (part: unknown): boolean => isRecord(part) && part.state === "approval-responded";

export const responsesIn = ({ messages }: ChatBody) =>
  messages.flatMap(({ parts }) => parts.filter(isResponse).map((part) => check(responsePart, part).approval));

/** The user's message to answer, or the assistant's to add to. */
export function subjectOf({ messages, messageId, trigger }: ChatBody): PostedMessage {
  const named = trigger === "regenerate-message" ? undefined : messages.findLast(({ id }) => id === messageId);
  const subject = named ?? messages.at(-1);
  if (subject && subject.role !== "system") return subject;
  throw new Problem("invalid_request", "The last message must be the user's. Instructions come from the config.");
}

export const isUpload = (message: PostedMessage): boolean =>
  message.role === "user" && partsOfType(message, "file").length > 0;

/** Reads a request, and drops all of its history but the subject and the responses to approvals. */
export async function readChatBody(c: ApiContext): Promise<ChatBody> {
  if (mediaTypeOf(c.req.header("Content-Type")) !== "application/json")
    throw new Problem("unsupported_media_type", "Send the body with Content-Type: application/json.");
  // A page sends files in base64, and sends them again with each later message.
  const { bodyBytes, attachmentBytes } = c.get("runtime").settings.limits;
  const limit = bodyBytes + Math.ceil((attachmentBytes * 4) / 3);
  const { json, payloads } = liftDataUrls(await readBytes(c, limit, "attachmentBytes"));
  // Hono would keep the body for as long as the answer streams.
  delete c.req.bodyCache.arrayBuffer;
  const posted = parseJson(c, json);
  // A schema finds every fault before it looks at the length, and each fault takes far more memory than its text.
  if (isRecord(posted) && Array.isArray(posted.messages) && posted.messages.length > maxMessages)
    throw new Problem("too_large", `A request takes at most ${maxMessages} messages. Post only the last.`);
  const body = check(chatBody, posted);
  const subject = subjectOf(body);
  const others = body.messages
    .filter((message) => message !== subject && message.parts.some(isResponse))
    .map((message) => ({ ...message, parts: message.parts.filter(isResponse) }));
  return { ...body, messages: [...others, subject], payloads: isUpload(subject) ? payloads : undefined };
}

export const textOfPosted = (message: PostedMessage): string =>
  partsOfType(message, "text")
    .map((part) => check(textPart, part).text)
    .join("\n\n")
    .toWellFormed();

export function toChatMessage(c: ApiContext, { agent, tools, payloads }: ChatBody, message: PostedMessage): NewMessage {
  const text = textOfPosted(message);
  const { bodyBytes } = c.get("runtime").settings.limits;
  if (text.length > bodyBytes || toBytes(text).length > bodyBytes)
    throw new Problem("too_large", `The text is larger than ${bodyBytes} bytes (limits.bodyBytes).`);
  const files = partsOfType(message, "file").map((part, index) => {
    const { url, mediaType, filename } = check(filePart, part);
    const [prefix] = /^data:[^,]{0,300};base64,/.exec(url) ?? [];
    if (!prefix) throw new Problem("invalid_request", "A file must be a base64 data: URL. Other URLs are not fetched.");
    const data = url.slice(prefix.length);
    const payload = payloads?.get(data);
    payloads?.delete(data);
    const bytes = payload && decodeInPlace(payload);
    // A key is not base64, so a payload that is none either is refused there.
    return bytes
      ? { name: filename ?? "", mediaType, bytes }
      : decodeAttachment({ name: filename, type: mediaType, data }, index);
  });
  return { ...toNewMessage(c, { text, agent, tools }, files), key: keyOfUiMessage(message.id) };
}
