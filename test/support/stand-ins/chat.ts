import { type Api, demand, type FullReply, pieces, type Seen, sse } from "./api.ts";
import { readChat } from "./chat-request.ts";
import { fail } from "./openai-rules.ts";

const key = "sk-stand-in-chat";

/** A server with the rules of OpenAI's Chat Completions, whose model shows its reasoning as vLLM's do. */
export const chat: Api = {
  name: "Chat Completions",
  model: "compatible/Qwen/Qwen3-VL-32B",
  env: (url) => ({ COMPATIBLE_BASE_URL: `${url}/v1`, COMPATIBLE_API_KEY: key }),
  read(request) {
    demand(request.headers.authorization === `Bearer ${key}`, "Incorrect API key provided.", "auth");
    return readChat(request);
  },
  write: (reply, seen) => writeChat(reply, seen, "reasoning"),
  fail,
  streamError: sse({ error: { message: "The engine is currently overloaded.", type: "server_error", code: 503 } }),
  can: {
    images: true,
    pdfs: false,
    citations: false,
    reasoning: "text",
    noneChoice: true,
    parallelSwitch: true,
    cacheWrites: true,
  },
};

export function writeChat(reply: FullReply, { stream, body }: Seen, reasoningField: string): ReturnType<Api["write"]> {
  const { input, output, cacheRead, cacheWrite } = reply.usage;
  const usage = {
    prompt_tokens: input + cacheRead + cacheWrite,
    completion_tokens: output,
    prompt_tokens_details: { cached_tokens: cacheRead, cache_write_tokens: cacheWrite },
  };
  const thought = reply.reasoning.map(({ text, redacted }) => (redacted ? "" : text)).join("");
  const calls = reply.calls.map(({ id, ...call }) => ({ id, type: "function", function: call }));
  const ending = calls.length > 0 ? "tool_calls" : "stop";
  const finish_reason = { end: ending, length: "length", refusal: "content_filter" }[reply.stop];
  if (!stream) {
    const message = { role: "assistant", content: reply.text || null, [reasoningField]: thought, tool_calls: calls };
    const completion = { object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage };
    return { contentType: "application/json", chunks: [JSON.stringify(completion)] };
  }
  const chunk = (delta: object, finish_reason: string | null = null) =>
    sse({ object: "chat.completion.chunk", model: body.model, choices: [{ index: 0, delta, finish_reason }] });
  const chunks = [
    chunk({ role: "assistant", content: "" }),
    ...pieces(thought).map((piece) => chunk({ [reasoningField]: piece })),
    ...pieces(reply.text).map((content) => chunk({ content })),
    ...calls.flatMap((call, index) => [
      chunk({ tool_calls: [{ ...call, index, function: { name: call.function.name, arguments: "" } }] }),
      ...pieces(call.function.arguments).map((piece) =>
        chunk({ tool_calls: [{ index, function: { arguments: piece } }] }),
      ),
    ]),
    `${chunk({}, finish_reason)}${body.stream_options?.include_usage ? sse({ choices: [], usage }) : ""}data: [DONE]\n\n`,
  ];
  return { contentType: "text/event-stream", chunks };
}
