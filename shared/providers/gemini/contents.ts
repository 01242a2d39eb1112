import type { Part } from "@google/genai/web";
import type { CallPart, Entry, InputPart, ReplyPart, ToolResult } from "../../conversation/content.ts";
import { isRecord } from "../../util/json.ts";
import { legalName } from "../common/parts.ts";
import { isFile, joinedText, piecesOf } from "../common/pieces.ts";
import { base64Slot } from "../common/slots.ts";
import { responseTypes } from "./models.ts";

/** Google's documented stand-in for the signature of a call that Gemini did not make. */
const unsigned = "skip_thought_signature_validator";

/** Whether the entry has any parts to send. */
export function isSent(entry: Entry): boolean {
  if (entry.role === "assistant") return entry.parts.some(isSentPart);
  return entry.role === "results" ? entry.results.length > 0 : entry.role === "user";
}

function isSentPart(part: ReplyPart): boolean {
  if (part.type === "reasoning") return isRecord(part.native) && !part.native.continuationToken;
  return part.type === "call" || part.text !== "";
}

/** `legacy` is for models before Gemini 3, which need no signatures and take no files inside a function response. */
export function partsOf(entry: Entry, legacy: boolean): Part[] {
  if (entry.role === "user") return piecesOf(entry).map(inputPart);
  if (entry.role === "assistant") return modelParts(entry.parts.filter(isSentPart), legacy);
  if (entry.role === "tools") return [];
  const answers = entry.results.map(({ call, result }) => answerTo(call, result, legacy));
  return [...answers.map(({ response }) => response), ...answers.flatMap(({ beside }) => beside)];
}

const inputPart = (piece: InputPart): Part =>
  isFile(piece) ? { inlineData: { mimeType: piece.mediaType, data: base64Slot(piece) } } : { text: piece.text };

function answerTo(call: CallPart, { parts, isError }: ToolResult, legacy: boolean): { response: Part; beside: Part[] } {
  const pieces = piecesOf({ parts });
  const files = pieces.filter(isFile);
  const inside = files.filter((file) => !legacy && responseTypes.includes(file.mediaType));
  const functionResponse = {
    id: call.providerId,
    name: legalName(call.name),
    response: { [isError ? "error" : "output"]: joinedText(pieces) },
    parts: inside.length > 0 ? inside.map(inputPart) : undefined,
  };
  return { response: { functionResponse }, beside: files.filter((file) => !inside.includes(file)).map(inputPart) };
}

function modelParts(parts: ReplyPart[], legacy: boolean): Part[] {
  const written: Part[] = [];
  for (const part of parts) {
    const native = isRecord(part.native) ? part.native : undefined;
    if (part.type === "call") {
      const isFirst = !written.some((earlier) => earlier.functionCall);
      const functionCall = { id: part.providerId, name: legalName(part.name), args: part.arguments };
      written.push({ functionCall, thoughtSignature: isFirst && !legacy ? unsigned : undefined, ...native });
    } else written.push(part.type === "text" ? { text: part.text, ...native } : { ...native });
  }
  return written;
}
