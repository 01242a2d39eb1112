import { GoogleGenAI } from "@google/genai/web";
import { describe } from "vitest";
import { provider } from "../../../../shared/providers/gemini/index.ts";
import { needsRecordings } from "../../../support/replay.ts";
import { replaysEvery } from "../replay-suite.ts";

describe(`recorded Gemini traffic${needsRecordings}`, () => {
  replaysEvery("gemini", {
    provider,
    env: (url) => ({ GEMINI_BASE_URL: url, GEMINI_API_KEY: "invalid-key" }),
    errors: {
      "error-auth": { code: "model_auth" },
      "error-context-length": { code: "rate_limited", retryAfter: 48_000 },
    },
    async expected(baseUrl, isStream) {
      const { models } = new GoogleGenAI({ apiKey: "test", httpOptions: { baseUrl } });
      const request = { model: "any", contents: "Hello" };
      const chunks = isStream
        ? await Array.fromAsync(await models.generateContentStream(request))
        : [await models.generateContent(request)];
      const parts = chunks.flatMap((chunk) => chunk.candidates[0].content.parts ?? []);
      const { promptTokenCount, totalTokenCount, cachedContentTokenCount: cacheRead = 0 } = chunks.at(-1).usageMetadata;
      const output = totalTokenCount - promptTokenCount;
      return {
        text: parts.map((part) => (part.thought ? "" : (part.text ?? ""))).join(""),
        calls: chunks
          .flatMap((chunk) => chunk.functionCalls ?? [])
          .map(({ args, ...call }) => ({ ...call, arguments: args })),
        usage: { input: promptTokenCount - cacheRead, output, cacheRead, cacheWrite: 0 },
      };
    },
    echoed: (body) => [...body.matchAll(/"thoughtSignature": ?("[^"]+")/g)].map(([, signature]) => signature),
  });
});
