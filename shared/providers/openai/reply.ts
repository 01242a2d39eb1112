import type { Responses } from "openai/resources/responses/responses";
import type { AnswerPart, ToolSpec } from "../../conversation/content.ts";
import type { Json } from "../../util/json.ts";
import { ModelError } from "../model-error.ts";
import type { ModelCall, ModelReply, StopReason } from "../provider.ts";
import { type Endpoint, failureOf } from "./failure.ts";
import { withoutPlaceholders } from "./strict-arguments.ts";
import { usageOf } from "./usage.ts";

type Part = ModelReply["parts"][number];

export const paragraphBreak = "\n\n";

export function replyOf(response: Responses.Response, tools: Map<string, ToolSpec>, endpoint: Endpoint): ModelReply {
  if (response.error) throw failureOf(endpoint, response.error);
  if (!Array.isArray(response.output)) throw new ModelError("bad_reply", "OpenAI's answer holds no output.");
  const { usage } = response;
  return {
    parts: response.output.map((item) => partOf(item, tools)),
    stop: stopOf(response),
    usage: usageOf(usage?.input_tokens, usage?.output_tokens, usage?.input_tokens_details),
  };
}

function stopOf({ status = "completed", incomplete_details, output }: Responses.Response): StopReason {
  if (status === "incomplete") return incomplete_details?.reason === "content_filter" ? "refusal" : "length";
  if (status !== "completed") throw new ModelError("bad_reply", `OpenAI's response is ${status}, not completed.`);
  const refuses = output.some((item) => item.type === "message" && item.content.some(({ type }) => type === "refusal"));
  return refuses ? "refusal" : "end";
}

/** Whatever was parsed from JSON is JSON, which the SDK's interfaces do not say. */
const native = (fields: object) => fields as Json;

function partOf(item: Responses.ResponseOutputItem, tools: Map<string, ToolSpec>): Part {
  if (item.type === "message") return answerOf(item);
  if (item.type === "function_call") return callOf(item, tools.get(item.name));
  if (item.type !== "reasoning") return { type: "reasoning", text: "", native: native(item) };
  const { status, ...echo } = item;
  const text = [...(item.summary ?? []), ...(item.content ?? [])].map((piece) => piece.text).join(paragraphBreak);
  // Nothing is stored at OpenAI, so an item with no content of its own would point to nothing.
  return { type: "reasoning", text, ...(item.encrypted_content && { native: native(echo) }) };
}

function callOf(item: Responses.ResponseFunctionToolCall, tool: ToolSpec | undefined): ModelCall {
  const { type, status, call_id: providerId, name, arguments: written, ...rest } = item;
  const meant = tool?.strict ? withoutPlaceholders(written, tool.parameters) : written;
  // Later reasoning is bound to the very text, which is stored again only if the parsed arguments would not give it.
  const echo = meant === written && survivesParsing(written) ? rest : { ...rest, arguments: written };
  return { type: "call", providerId, name, arguments: meant, native: native(echo) };
}

function survivesParsing(text: string): boolean {
  try {
    return text.startsWith("{") && JSON.stringify(JSON.parse(text)) === text;
  } catch {
    return false;
  }
}

function answerOf({ id, phase, content }: Responses.ResponseOutputMessage): AnswerPart {
  const citations = content
    .flatMap((piece) => (piece.type === "output_text" && piece.annotations) || [])
    .flatMap((note) => (note.type === "url_citation" ? { source: note.url, title: note.title } : []));
  return {
    type: "text",
    text: content.map((piece) => (piece.type === "refusal" ? piece.refusal : piece.text)).join(""),
    native: { id, ...(phase && { phase }) },
    ...(citations.length > 0 && { citations }),
  };
}
