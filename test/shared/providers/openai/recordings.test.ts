import { OpenAI } from "openai";
import { describe } from "vitest";
import { provider } from "../../../../shared/providers/openai/index.ts";
import { needsRecordings } from "../../../support/replay.ts";
import { replaysEvery } from "../replay-suite.ts";

describe(`recorded Responses traffic${needsRecordings}`, () => {
  replaysEvery("openai-responses", {
    provider,
    env: (url) => ({ OPENAI_BASE_URL: url, OPENAI_API_KEY: "invalid-key" }),
    errors: { "error-auth": { code: "model_auth" }, "error-context-length": { code: "context_length" } },
    async expected(baseURL, isStream) {
      const { responses } = new OpenAI({ baseURL, apiKey: "test" });
      const { output, usage } = await (isStream ? responses.stream({}).finalResponse() : responses.create({}));
      const cacheRead = usage.input_tokens_details.cached_tokens;
      return {
        text: output.flatMap((item) => (item.type === "message" ? item.content.map(({ text }) => text) : [])).join(""),
        calls: output
          .filter((item) => item.type === "function_call")
          .map((call) => ({ id: call.call_id, name: call.name, arguments: JSON.parse(call.arguments) })),
        usage: { input: usage.input_tokens - cacheRead, output: usage.output_tokens, cacheRead, cacheWrite: 0 },
      };
    },
    // A stream holds several forms of one item's reasoning, and the one that ends the item is to be sent back.
    echoed: (body, isStream) =>
      body
        .split("\n\n")
        .filter((event) => !isStream || event.includes("response.output_item.done"))
        .flatMap((event) => [...event.matchAll(/"encrypted_content": ?("[^"]+")/g)].map(([, content]) => content)),
  });
});
