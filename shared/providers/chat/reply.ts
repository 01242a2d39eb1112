import type { ToolSpec } from "../../conversation/content.ts";
import { brokenStream, isEventStream, parseReply, readEvents } from "../common/response.ts";
import { ModelError } from "../model-error.ts";
import { type Endpoint, failureOf } from "../openai/failure.ts";
import { withoutPlaceholders } from "../openai/strict-arguments.ts";
import { usageOf } from "../openai/usage.ts";
import type { ModelIo, ModelReply, StopReason } from "../provider.ts";
import type { Chunk } from "./chunk.ts";
import { addCall, addDelta, type Draft, emptyDraft } from "./draft.ts";

/** Reads a stream, or a whole completion as if it were a stream's only chunk. */
export async function readReply(
  response: Response,
  tools: readonly ToolSpec[],
  io: ModelIo,
  endpoint: Endpoint,
): Promise<ModelReply> {
  const draft = emptyDraft();
  let usage: Chunk["usage"];
  let finish: string | undefined;
  const add = (chunk: Chunk) => {
    const choice = chunk.choices?.find(({ index }) => !index);
    const error = chunk.error ?? choice?.error;
    if (error) throw failureOf(endpoint, error);
    usage = chunk.usage ?? usage;
    finish = choice?.finish_reason || finish;
    const delta = choice?.delta ?? choice?.message;
    if (!delta) return;
    addDelta(draft, delta, io);
    // The calls of a whole message are distinct, whatever their numbers and ids.
    delta.tool_calls?.forEach((call, index) => {
      addCall(draft, choice?.delta ? call : { ...call, index });
    });
  };

  if (isEventStream(response)) {
    await readEvents(response, io, (data) => {
      if (data === "[DONE]") finish ??= "stop";
      else add(parseReply(data));
    });
    if (!finish) throw brokenStream(endpoint.provider);
  } else {
    const completion = parseReply<Chunk>(await response.text());
    add(completion);
    if (!completion.choices?.length) throw new ModelError("bad_reply", `${endpoint.provider} sent no choices.`);
  }
  const cache = { cached_tokens: usage?.prompt_cache_hit_tokens, ...usage?.prompt_tokens_details };
  return {
    parts: partsOf(draft, tools),
    stop: draft.refused ? "refusal" : stopOf(finish, endpoint.provider),
    usage: usageOf(usage?.prompt_tokens, usage?.completion_tokens, cache),
  };
}

function stopOf(finish: string | undefined, provider: string): StopReason {
  if (finish === "length" || finish === "model_length") return "length";
  if (finish === "content_filter") return "refusal";
  if (finish === "insufficient_system_resource") throw new ModelError("overloaded", `${provider} ran out of capacity.`);
  if (/^(error|abort)/.test(finish ?? "")) throw new ModelError("model_unavailable", `${provider} gave up the reply.`);
  return "end";
}

function partsOf(draft: Draft, tools: readonly ToolSpec[]): ModelReply["parts"] {
  const { text, citations, reasoning, details } = draft;
  const parts: ModelReply["parts"] = [];
  const native = details.length > 0 ? { reasoning_details: details } : draft.reasoningField;
  if (reasoning || native) parts.push({ type: "reasoning", text: reasoning, ...(native && { native }) });
  if (text) parts.push({ type: "text", text, ...(citations.length > 0 && { citations }) });
  for (const { call } of draft.calls) {
    const tool = tools.find(({ name }) => name === call.name);
    parts.push(tool?.strict ? { ...call, arguments: withoutPlaceholders(call.arguments, tool.parameters) } : call);
  }
  return parts;
}
