import type {
  Citation as BedrockCitation,
  ContentBlock,
  ContentBlockDelta,
  ConverseResponse,
  TokenUsage,
} from "@aws-sdk/client-bedrock-runtime";
import type { AnswerPart, Citation, ReasoningPart, Usage } from "../../conversation/content.ts";
import { toBase64 } from "../../util/bytes.ts";
import { stopOf } from "../claude/stops.ts";
import { brokenStream } from "../common/response.ts";
import type { ModelIo, ModelReply } from "../provider.ts";
import { readEventStream } from "./events.ts";

type Part = ModelReply["parts"][number];

export const replyOf = ({ output, stopReason, usage }: ConverseResponse): ModelReply => ({
  stop: stopOf(stopReason),
  parts: output?.message?.content?.flatMap(partOf) ?? [],
  usage: usageOf(usage),
});

function partOf({ text, toolUse, reasoningContent, citationsContent }: ContentBlock): Part | [] {
  if (text !== undefined) return { type: "text", text };
  if (toolUse) {
    return {
      type: "call",
      providerId: toolUse.toolUseId,
      name: toolUse.name ?? "",
      arguments: JSON.stringify(toolUse.input ?? {}),
    };
  }
  if (citationsContent) {
    return {
      type: "text",
      text: joined(citationsContent.content),
      citations: citationsContent.citations?.map(citationOf),
    };
  }
  if (reasoningContent?.redactedContent) return redacted(reasoningContent.redactedContent);
  const thought = reasoningContent?.reasoningText;
  return thought ? { type: "reasoning", text: thought.text ?? "", native: thought.signature } : [];
}

export async function readReply(stream: ReadableStream<Uint8Array> | undefined, io: ModelIo): Promise<ModelReply> {
  const parts = new Map<number | undefined, Part>();
  let stopReason: string | undefined;
  let usage: TokenUsage | undefined;
  await readEventStream(stream, io, ({ contentBlockDelta: piece, contentBlockStart: start, messageStop, metadata }) => {
    const part = piece?.delta && extended(parts.get(piece.contentBlockIndex), piece.delta, io);
    if (part) parts.set(piece.contentBlockIndex, part);
    const call = start?.start?.toolUse;
    if (call)
      parts.set(start.contentBlockIndex, {
        type: "call",
        providerId: call.toolUseId,
        name: call.name ?? "",
        arguments: "",
      });
    stopReason ??= messageStop?.stopReason;
    usage ??= metadata?.usage;
  });
  if (!stopReason) throw brokenStream("Bedrock");
  return { stop: stopOf(stopReason), parts: [...parts.values()], usage: usageOf(usage) };
}

/** Only a call has an event that starts it. Any other block begins with its first delta. */
function extended(part: Part | undefined, delta: ContentBlockDelta, io: ModelIo): Part | undefined {
  const { text, citation, toolUse, reasoningContent: thought } = delta;
  if (part?.type === "call") {
    part.arguments += toolUse?.input ?? "";
    return part;
  }
  if (thought?.redactedContent) return redacted(thought.redactedContent);
  if (text === undefined && !citation && !thought) return part;
  const block: AnswerPart | ReasoningPart = part ?? { type: thought ? "reasoning" : "text", text: "" };
  const words = text ?? thought?.text;
  if (words) {
    block.text += words;
    io.onDelta(block.type, words);
  }
  if (thought?.signature) block.native = `${block.native ?? ""}${thought.signature}`;
  if (citation && block.type === "text") block.citations = [...(block.citations ?? []), citationOf(citation)];
  return block;
}

/** The SDK decodes the bytes of a whole reply, and a stream has them in base64. */
const redacted = (content: Uint8Array | string): Part => ({
  type: "reasoning",
  text: "",
  native: { redactedContent: typeof content === "string" ? content : toBase64(content) },
});

const joined = (pieces: { text?: string }[] = []) => pieces.map(({ text }) => text ?? "").join("");

const citationOf = ({
  source,
  title,
  sourceContent,
}: Pick<BedrockCitation, "source" | "title"> & { sourceContent?: { text?: string }[] }): Citation => ({
  source: source ?? title ?? "",
  title,
  citedText: joined(sourceContent),
});

const usageOf = (usage: TokenUsage | undefined): Usage => ({
  input: usage?.inputTokens ?? 0,
  output: usage?.outputTokens ?? 0,
  cacheRead: usage?.cacheReadInputTokens ?? 0,
  cacheWrite: usage?.cacheWriteInputTokens ?? 0,
});
