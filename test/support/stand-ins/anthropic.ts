import { type Api, demand, type Failure, type FullReply, type Ledger, pieces, type Seen, sse } from "./api.ts";
import { prefixOf, readClaude } from "./claude-rules.ts";

type Wire = Seen["body"];

const key = "sk-ant-stand-in-key";

const fields =
  `model max_tokens messages system tools tool_choice stream thinking temperature output_config cache_control
  metadata service_tier stop_sequences`.split(/\s+/);

const failures: Record<Failure, [number, string, string?]> = {
  invalid: [400, "invalid_request_error"],
  auth: [401, "authentication_error", `invalid x-api-key ${key}`],
  rate_limit: [429, "rate_limit_error", "Your rate limit has been exceeded."],
  overloaded: [529, "overloaded_error", "Overloaded"],
  server: [500, "api_error", "Internal server error"],
  context_length: [400, "invalid_request_error", "prompt is too long: 1200000 tokens > 1000000 maximum"],
  file: [400, "invalid_request_error", "Could not process image"],
};

export const anthropic: Api = {
  name: "Anthropic",
  model: "anthropic/claude-sonnet-5-6",
  env: (url) => ({ ANTHROPIC_API_KEY: key, ANTHROPIC_BASE_URL: url }),
  can: {
    images: true,
    pdfs: true,
    citations: true,
    reasoning: "signed",
    noneChoice: true,
    parallelSwitch: true,
    cacheWrites: true,
  },

  read({ path, headers, body }, ledger) {
    demand(path === "/v1/messages" && headers["anthropic-version"], "Not found");
    demand(headers["x-api-key"] === key || headers.authorization === `Bearer ${key}`, "Wrong key", "auth");
    for (const field of Object.keys(body)) demand(fields.includes(field), `${field}: Extra inputs are not permitted`);
    demand(body.max_tokens > 0, "max_tokens: Field required");
    if (body.messages.some(({ role }: Wire) => role === "system")) {
      demand(/opus-4-8|[a-z]-5/.test(body.model), "role 'system' is not supported on this model");
      demand(headers["anthropic-beta"]?.includes("inline-tools-2026-09-15"), "tool_definition needs its beta header");
    }
    return { ...readClaude(body, ledger), stream: body.stream === true };
  },

  write(reply, { body, stream }, ledger) {
    const { input, output, cacheRead, cacheWrite } = reply.usage;
    const content = claudeBlocks(reply, body, ledger);
    const stop_reason = claudeStop(reply);
    const usage = {
      input_tokens: input,
      output_tokens: output,
      cache_read_input_tokens: cacheRead,
      cache_creation_input_tokens: cacheWrite,
    };
    const message = { id: "msg_1", type: "message", role: "assistant", model: body.model, content, stop_reason, usage };
    if (!stream) {
      const whole = content.map(({ json, ...block }) =>
        json === undefined ? block : { ...block, input: parsedInput(json) },
      );
      return { contentType: "application/json", chunks: [JSON.stringify({ ...message, content: whole })] };
    }
    const events = [
      {
        type: "message_start",
        message: { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
      },
      { type: "ping" },
      ...content.flatMap(blockEvents),
      { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: output, input_tokens: null } },
      { type: "message_stop" },
    ];
    return { contentType: "text/event-stream", chunks: events.map((event) => sse(event, event.type)) };
  },

  fail(failure, invalid) {
    const [status, type, message = invalid] = failures[failure];
    return { status, body: { type: "error", error: { type, message } } };
  },

  streamError: sse({ type: "error", error: { type: "overloaded_error", message: "Overloaded" } }, "error"),
};

/** A call's input is left as text, in `json`. */
export function claudeBlocks({ reasoning, text, citations, calls }: FullReply, body: Wire, ledger: Ledger): Wire[] {
  const prefix = prefixOf(body);
  const cited = citations.map(({ source, title, citedText }) => ({
    type: "search_result_location",
    source,
    title,
    cited_text: citedText,
  }));
  return [
    ...reasoning.map(({ text: thinking, redacted }) =>
      redacted
        ? { type: "redacted_thinking", data: ledger.sign({ prefix }) }
        : { type: "thinking", thinking, signature: ledger.sign({ prefix, thinking }) },
    ),
    ...(text ? [{ type: "text", text, citations: cited.length > 0 ? cited : null }] : []),
    ...calls.map(({ id, name, arguments: json }) => ({ type: "tool_use", id, name, json })),
  ];
}

export const claudeStop = ({ stop, calls }: FullReply): string =>
  ({ end: calls.length > 0 ? "tool_use" : "end_turn", length: "max_tokens", refusal: "refusal" })[stop];

/** Without streaming, input that was cut short comes as an empty object. */
export const parsedInput = (json: string): unknown => (json.endsWith("}") ? JSON.parse(json) : {});

function blockEvents(block: Wire, index: number): Wire[] {
  const { text = "", thinking = "", signature, json = "", citations, ...rest } = block;
  const empty: Wire = { text: { text: "" }, thinking: { thinking: "", signature: "" }, tool_use: { input: {} } };
  const deltas = [
    ...(citations ?? []).map((citation: unknown) => ({ type: "citations_delta", citation })),
    ...pieces(text).map((text) => ({ type: "text_delta", text })),
    ...pieces(thinking).map((thinking) => ({ type: "thinking_delta", thinking })),
    ...(signature ? [{ type: "signature_delta", signature }] : []),
    ...pieces(json === "{}" ? "" : json).map((partial_json) => ({ type: "input_json_delta", partial_json })),
  ];
  return [
    { type: "content_block_start", index, content_block: { ...rest, ...empty[block.type] } },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ];
}
