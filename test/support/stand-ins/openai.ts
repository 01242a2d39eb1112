import { randomUUID } from "node:crypto";
import { type Api, type FullReply, type Ledger, pieces, type Seen, sse } from "./api.ts";
import { key, prefixOf, read } from "./openai-request.ts";
import { fail } from "./openai-rules.ts";

const event = (type: string, fields: object) => sse({ type, ...fields }, type);

/** OpenAI's Responses API. */
export const openai: Api = {
  name: "OpenAI",
  model: "openai/gpt-6.1-terra",
  env: (url) => ({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: key }),
  read,
  write(reply, seen, ledger) {
    const response = responseOf(reply, seen, ledger);
    if (!seen.stream) return { contentType: "application/json", chunks: [JSON.stringify(response)] };
    const chunks = [
      event("response.created", { response: { ...response, status: "in_progress", output: [], usage: null } }),
      ...response.output.flatMap(eventsOf),
      event(`response.${response.status}`, { response }),
    ];
    return { contentType: "text/event-stream", chunks };
  },
  fail,
  streamError: event("error", { code: "server_is_overloaded", message: "Our servers are overloaded.", param: null }),
  can: {
    images: true,
    pdfs: true,
    citations: false,
    reasoning: "signed",
    noneChoice: true,
    parallelSwitch: true,
    cacheWrites: true,
  },
};

function responseOf({ reasoning, text, calls, stop, usage }: FullReply, { body }: Seen, ledger: Ledger) {
  const position = body.input.length;
  const thoughts = reasoning.map(({ text, redacted }) => {
    const id = `rs_${randomUUID()}`;
    const summary = text && !redacted ? text.split("\n\n").map((text) => ({ type: "summary_text", text })) : [];
    const encrypted_content = ledger.sign({ id, position, prefix: prefixOf(body, position) });
    return { id, type: "reasoning", summary, encrypted_content };
  });
  const content = [{ type: "output_text", text, annotations: [] }];
  const message = { id: `msg_${randomUUID()}`, type: "message", role: "assistant", status: "completed", content };
  return {
    id: `resp_${randomUUID()}`,
    object: "response",
    status: stop === "end" ? "completed" : "incomplete",
    error: null,
    incomplete_details: stop === "end" ? null : { reason: stop === "length" ? "max_output_tokens" : "content_filter" },
    output: [
      ...thoughts,
      ...(text ? [{ ...message, phase: calls.length > 0 ? "commentary" : "final_answer" }] : []),
      ...calls.map(({ id, ...call }) => ({ id: `fc_${randomUUID()}`, type: "function_call", call_id: id, ...call })),
    ],
    usage: {
      input_tokens: usage.input + usage.cacheRead + usage.cacheWrite,
      input_tokens_details: { cached_tokens: usage.cacheRead, cache_write_tokens: usage.cacheWrite },
      output_tokens: usage.output,
    },
  };
}

function eventsOf(item, output_index: number): string[] {
  const at = { item_id: item.id, output_index };
  const deltas = (kind: string, text = "", where = {}) =>
    pieces(text).map((delta) => event(`response.${kind}.delta`, { ...at, ...where, delta }));
  return [
    event("response.output_item.added", { output_index, item: { id: item.id, type: item.type } }),
    ...(item.summary ?? []).flatMap(({ text }, summary_index) => [
      event("response.reasoning_summary_part.added", { ...at, summary_index }),
      ...deltas("reasoning_summary_text", text, { summary_index }),
    ]),
    ...deltas("output_text", item.content?.[0].text, { content_index: 0 }),
    ...deltas("function_call_arguments", item.arguments),
    event("response.output_item.done", { output_index, item }),
  ];
}
