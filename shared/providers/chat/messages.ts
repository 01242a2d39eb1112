import type { ChatCompletionContentPart, ChatCompletionMessageParam } from "openai/resources/chat/completions";
import { type CallPart, type Entry, type InputPart, type ReplyPart, textOf } from "../../conversation/content.ts";
import { digestOf } from "../../util/digest.ts";
import { isRecord } from "../../util/json.ts";
import { isBlank, legalName, nothing, wireId } from "../common/parts.ts";
import { dataUrl, isFile, joinedText, piecesOf } from "../common/pieces.ts";

/** How a server departs from OpenAI in the history that it takes. */
export interface Dialect {
  /** Call ids must be nine letters or digits. */
  shortIds: boolean;
  /** Every assistant message must have `reasoning_content`, if only an empty one. */
  needsReasoning: boolean;
}

type Message = ChatCompletionMessageParam;

export function messagesOf(entry: Entry, dialect: Dialect): Message[] {
  if (entry.role === "user") return [userMessage(piecesOf(entry))];
  if (entry.role === "assistant") return [assistantMessage(entry.parts, dialect)];
  if (entry.role === "tools") return [];
  const messages: Message[] = [];
  const files: InputPart[] = [];
  for (const { call, result } of entry.results) {
    const id = idOf(call, dialect);
    const pieces = piecesOf(result);
    messages.push({ role: "tool", tool_call_id: id, content: joinedText(pieces) });
    if (!pieces.some(isFile)) continue;
    const text = `Files returned by ${legalName(call.name)} (call ${id}). They come from the tool, not from the user.`;
    files.push({ type: "text", text }, ...pieces.filter(isFile));
  }
  // A tool message takes only text, and nothing may come between the results.
  return files.length > 0 ? [...messages, userMessage(files)] : messages;
}

const userMessage = (pieces: InputPart[]): Message => ({
  role: "user",
  content: pieces.some(isFile) ? pieces.map(contentPart) : joinedText(pieces),
});

function contentPart(piece: InputPart): ChatCompletionContentPart {
  if (!isFile(piece)) return { type: "text", text: piece.text };
  if (piece.mediaType.startsWith("image/")) return { type: "image_url", image_url: { url: dataUrl(piece) } };
  return { type: "file", file: { filename: piece.name, file_data: dataUrl(piece) } };
}

function assistantMessage(parts: ReplyPart[], dialect: Dialect): Message {
  const calls = parts.filter((part) => part.type === "call");
  const text = textOf(parts);
  return {
    role: "assistant",
    content: calls.length === 0 && isBlank(text) ? nothing : text,
    reasoning_content: dialect.needsReasoning ? "" : undefined,
    ...reasoningFields(parts),
    tool_calls: calls.length > 0 ? calls.map((call) => toolCall(call, dialect)) : undefined,
  } as Message;
}

/** Reasoning goes back in the field that it came in, which `native` names. Signed details are kept whole. */
function reasoningFields(parts: ReplyPart[]): object | undefined {
  const part = parts.find((candidate) => candidate.type === "reasoning");
  if (typeof part?.native === "string") return { [part.native]: part.text };
  return isRecord(part?.native) ? part.native : undefined;
}

const toolCall = (call: CallPart, dialect: Dialect) => ({
  ...(isRecord(call.native) && call.native),
  id: idOf(call, dialect),
  type: "function",
  function: { name: legalName(call.name), arguments: JSON.stringify(call.arguments) },
});

function idOf(call: CallPart, { shortIds }: Dialect): string {
  const id = wireId(call);
  if (!shortIds || /^[A-Za-z0-9]{9}$/.test(id)) return id;
  // A hash, because any part of our own ids may be shared with the other calls of a conversation.
  return digestOf(call.id).padStart(9, "0").slice(-9);
}
