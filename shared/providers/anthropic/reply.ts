import type { BetaContentBlock, BetaMessage, BetaTextCitation } from "@anthropic-ai/sdk/resources/beta/messages";
import type { Citation } from "../../conversation/content.ts";
import type { Json } from "../../util/json.ts";
import { stopOf } from "../claude/stops.ts";
import { ModelError } from "../model-error.ts";
import type { ModelReply } from "../provider.ts";

/** A streamed call keeps its input as the text that arrived, which may be cut short. */
export type Block = BetaContentBlock & { json?: string };

export interface Message {
  content: Block[];
  stop_reason: BetaMessage["stop_reason"];
  usage: Partial<BetaMessage["usage"]>;
}

export function replyOf(message: Message): ModelReply {
  if (!Array.isArray(message?.content)) throw new ModelError("bad_reply", "Anthropic's answer holds no message.");
  const { content, stop_reason, usage } = message;
  return {
    stop: stopOf(stop_reason),
    parts: content.map(partOf),
    usage: {
      input: usage?.input_tokens ?? 0,
      output: usage?.output_tokens ?? 0,
      cacheRead: usage?.cache_read_input_tokens ?? 0,
      cacheWrite: usage?.cache_creation_input_tokens ?? 0,
    },
  };
}

function partOf({ json, ...block }: Block): ModelReply["parts"][number] {
  switch (block.type) {
    case "text": {
      const { text, citations } = block;
      if (!citations?.length) return { type: "text", text };
      return { type: "text", text, citations: citations.map(citationOf), native: asJson(citations) };
    }
    case "thinking":
      return { type: "reasoning", text: block.thinking, ...(block.signature && { native: block.signature }) };
    case "tool_use":
      return {
        type: "call",
        providerId: block.id,
        name: block.name,
        arguments: json || JSON.stringify(block.input ?? {}),
      };
    default:
      return { type: "reasoning", text: "", native: asJson(json ? { ...block, input: JSON.parse(json) } : block) };
  }
}

const asJson = (parsed: unknown) => parsed as Json;

function citationOf(citation: BetaTextCitation): Citation {
  const citedText = citation.cited_text;
  if ("document_index" in citation) {
    return { source: citation.document_title ?? `document ${citation.document_index + 1}`, citedText };
  }
  return { source: "url" in citation ? citation.url : citation.source, title: citation.title ?? undefined, citedText };
}
