import type {
  BetaBase64ImageSource,
  BetaContentBlockParam,
  BetaTextCitationParam,
} from "@anthropic-ai/sdk/resources/beta/messages";
import type { Entry, ReplyPart } from "../../conversation/content.ts";
import { defuse } from "../../conversation/notice.ts";
import { type ResultPart, saysSomething, splitResult } from "../claude/results.ts";
import { citableSources, fileAsText, isBlank, isTextFile, legalName, nothing, wireId } from "../common/parts.ts";
import { base64Slot } from "../common/slots.ts";

type Block = BetaContentBlockParam;
type InputBlock = Extract<Block, { type: "text" | "image" | "document" | "search_result" }>;
type Said = Exclude<Entry, { role: "tools" }>;

/** The API joins user messages that follow one another, so each entry is a message of its own. */
export function messageJson(entry: Said): string {
  const content = blocksOf(entry);
  // A message can be neither empty nor end in thinking.
  if (/^$|thinking$/.test(content.at(-1)?.type ?? "")) content.push({ type: "text", text: nothing });
  return JSON.stringify({ role: entry.role === "assistant" ? "assistant" : "user", content });
}

function blocksOf(entry: Said): Block[] {
  if (entry.role === "user") return entry.parts.filter(saysSomething).flatMap(inputBlocks);
  if (entry.role === "assistant") return entry.parts.flatMap(replyBlock);
  const following: Block[] = [];
  const results = entry.results.map(({ call, result }): Block => {
    const { inside, after } = splitResult(result);
    following.push(...after.flatMap(inputBlocks));
    const content = inside.length > 0 ? inside.flatMap(inputBlocks) : nothing;
    return { type: "tool_result", tool_use_id: wireId(call), content, is_error: result.isError };
  });
  return results.concat(following);
}

function inputBlocks(part: ResultPart): InputBlock | InputBlock[] {
  if (part.type === "text") return { type: "text", text: part.text };
  if (part.type === "sources") {
    return citableSources(part).map(({ source, title, text }) => ({
      type: "search_result",
      source,
      title,
      content: [{ type: "text", text }],
      citations: { enabled: true },
    }));
  }
  if (isTextFile(part)) return { type: "text", text: fileAsText(part) };
  const data = base64Slot(part);
  if (part.mediaType.startsWith("image/")) {
    const media_type = part.mediaType as BetaBase64ImageSource["media_type"];
    return { type: "image", source: { type: "base64", media_type, data } };
  }
  const title = defuse(part.name) || undefined;
  return { type: "document", title, source: { type: "base64", media_type: "application/pdf", data } };
}

/** `native` holds a text's citations, a thought's signature, or the whole of any other block. */
function replyBlock(part: ReplyPart): Block | [] {
  const native: unknown = part.native;
  if (part.type === "call") {
    return { type: "tool_use", id: wireId(part), name: legalName(part.name), input: part.arguments };
  }
  if (part.type === "text") {
    return isBlank(part.text) ? [] : { type: "text", text: part.text, citations: native as BetaTextCitationParam[] };
  }
  if (typeof native === "string") return { type: "thinking", thinking: part.text, signature: native };
  return native ? (native as Block) : [];
}
