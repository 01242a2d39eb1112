import type { GenerateContentResponse, Part } from "@google/genai/web";
import type { Usage } from "../../conversation/content.ts";
import type { Json } from "../../util/json.ts";
import { brokenStream, isEventStream, parseReply, readEvents } from "../common/response.ts";
import { ModelError } from "../model-error.ts";
import type { ModelIo, ModelReply, StopReason } from "../provider.ts";
import { failureOf, type GoogleError } from "./failure.ts";

type Chunk = Pick<GenerateContentResponse, "candidates" | "promptFeedback" | "usageMetadata"> & { error?: GoogleError };

const refusals =
  /SAFETY|RECITATION|PROHIBITED_CONTENT|^(LANGUAGE|BLOCKLIST|SPII|ESCALATION|PUP_LIMITED_DISABLED|MODEL_ARMOR)$/;

export async function readReply(response: Response, io: ModelIo, key: string): Promise<ModelReply> {
  const parts: ModelReply["parts"] = [];
  let usage: Chunk["usageMetadata"];
  let finish: string | undefined;
  let continuationToken: string | undefined;
  const add = (chunk: Chunk) => {
    if (chunk.error) throw failureOf(chunk.error, key);
    const candidate = chunk.candidates?.find(({ index }) => !index);
    for (const part of candidate?.content?.parts ?? []) addPart(parts, part, io);
    usage = chunk.usageMetadata ?? usage;
    finish = chunk.promptFeedback?.blockReason ? "SAFETY" : (candidate?.finishReason ?? finish);
    continuationToken = candidate?.continuationToken ?? continuationToken;
  };
  if (isEventStream(response)) await readEvents(response, io, (data) => add(parseReply(data)));
  // A proxy that drops `alt=sse` gives the chunks as one array.
  else [parseReply<Chunk | Chunk[]>(await response.text())].flat().forEach(add);

  if (!finish) throw brokenStream("Gemini");
  if (finish !== "CONTINUATION" || !continuationToken) return { parts, stop: stopOf(finish), usage: usageOf(usage) };
  parts.push({ type: "reasoning", text: "", native: { continuationToken } });
  return { parts, stop: "pause", usage: usageOf(usage) };
}

function stopOf(finish: string): StopReason {
  // Google ends a call with STOP too, but servers that imitate it may not.
  if (finish === "STOP" || finish === "FUNCTION_CALL") return "end";
  if (finish === "MAX_TOKENS" || finish === "CONTINUATION") return "length";
  if (refusals.test(finish)) return "refusal";
  const code = finish === "MISSING_THOUGHT_SIGNATURE" ? "stale_reasoning" : "bad_reply";
  throw new ModelError(code, `Gemini stopped with ${finish}.`);
}

function addPart(parts: ModelReply["parts"], part: Part, io: ModelIo): void {
  const { text, functionCall, thoughtSignature } = part;
  const signed = thoughtSignature ? { native: { thoughtSignature } } : undefined;
  if (functionCall) {
    const { id, name = "", args = {} } = functionCall;
    parts.push({ type: "call", name, arguments: JSON.stringify(args), ...(id && { providerId: id }), ...signed });
    return;
  }
  const type = part.thought ? "reasoning" : "text";
  const last = parts.at(-1);
  if (text) io.onDelta(type, text);
  // A signature must go back on the very part that it came with, so only unsigned text is joined.
  if (text !== undefined && !signed) {
    if (last?.type === type && !last.native) last.text += text;
    else if (text) parts.push({ type, text });
  } else if (text && type === "text") parts.push({ type, text, ...signed });
  else parts.push({ type: "reasoning", text: text ?? "", native: part as Json });
}

function usageOf(usage: Chunk["usageMetadata"]): Usage {
  const cacheRead = usage?.cachedContentTokenCount ?? 0;
  return {
    input: (usage?.promptTokenCount ?? 0) + (usage?.toolUsePromptTokenCount ?? 0) - cacheRead,
    output: (usage?.candidatesTokenCount ?? 0) + (usage?.thoughtsTokenCount ?? 0),
    cacheRead,
    cacheWrite: 0,
  };
}
