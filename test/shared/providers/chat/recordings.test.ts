import { OpenAI } from "openai";
import { describe } from "vitest";
import { provider as compatible } from "../../../../shared/providers/compatible/index.ts";
import { provider as deepseek } from "../../../../shared/providers/deepseek/index.ts";
import { needsRecordings } from "../../../support/replay.ts";
import { replaysEvery } from "../replay-suite.ts";

const chat = {
  env: (url) => ({
    COMPATIBLE_BASE_URL: url,
    COMPATIBLE_API_KEY: "invalid-key",
    DEEPSEEK_BASE_URL: url,
    DEEPSEEK_API_KEY: "invalid-key",
  }),
  errors: { "error-auth": { code: "model_auth" }, "error-context-length": { code: "context_length" } },
  async expected(baseURL, isStream) {
    const { completions } = new OpenAI({ baseURL, apiKey: "test" }).chat;
    const { choices, usage } = await (isStream
      ? completions.stream({ messages: [] }).finalChatCompletion()
      : completions.create({}));
    const { content, tool_calls: calls } = choices[0].message;
    const cacheRead = usage.prompt_tokens_details?.cached_tokens ?? 0;
    return {
      text: content ?? "",
      calls: (calls ?? []).map(({ id, function: call }) => ({ ...call, id, arguments: JSON.parse(call.arguments) })),
      usage: { input: usage.prompt_tokens - cacheRead, output: usage.completion_tokens, cacheRead, cacheWrite: 0 },
    };
  },
  echoed: (body) => body.match(/"reasoning_content":"(\\.|[^"\\])+"/g) ?? [],
};

describe.each([
  ["openai-chat", compatible],
  ["mistral", compatible],
  ["deepseek", deepseek],
])(`recorded %s traffic${needsRecordings}`, (api, provider) => replaysEvery(api, { ...chat, provider }));
