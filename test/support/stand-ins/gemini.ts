import { type Api, type FullReply, type Ledger, pieces, sse } from "./api.ts";
import { carrierOf, key, read } from "./gemini-request.ts";

const fail: Api["fail"] = (failure, invalid) => {
  const [code, status, message] = {
    invalid: [400, "INVALID_ARGUMENT", invalid],
    auth: [400, "INVALID_ARGUMENT", "API key not valid."],
    rate_limit: [429, "RESOURCE_EXHAUSTED", "You exceeded your current quota."],
    overloaded: [503, "UNAVAILABLE", "The model is overloaded."],
    server: [500, "INTERNAL", "An internal error has occurred."],
    context_length: [400, "INVALID_ARGUMENT", "The input token count exceeds the maximum number of tokens allowed."],
    file: [400, "INVALID_ARGUMENT", "Unable to process input image."],
  }[failure] as [number, string, string];
  const details = failure === "auth" ? [{ reason: "API_KEY_INVALID" }] : undefined;
  return { status: code, body: { error: { code, status, message, details } } };
};

export const gemini: Api = {
  name: "Gemini",
  model: "gemini/gemini-3.8-flash",
  env: (url) => ({ GEMINI_BASE_URL: url, GEMINI_API_KEY: key }),
  read,
  write(reply, { stream }, ledger) {
    const { input, output, cacheRead } = reply.usage;
    const usageMetadata = {
      promptTokenCount: input + cacheRead,
      cachedContentTokenCount: cacheRead || undefined,
      thoughtsTokenCount: Math.floor(output / 2),
      candidatesTokenCount: Math.ceil(output / 2),
    };
    const finishReason = { end: "STOP", length: "MAX_TOKENS", refusal: "SAFETY" }[reply.stop];
    const chunk = (parts: object[], ending = {}) => ({
      candidates: [{ content: { role: "model", parts }, ...ending }],
    });
    const parts = partsOf(reply, stream ? pieces : (text) => (text ? [text] : []), ledger);
    const last = { ...chunk(stream ? [{ text: "" }] : parts, { finishReason }), usageMetadata };
    if (!stream) return { contentType: "application/json", chunks: [JSON.stringify(last)] };
    return { contentType: "text/event-stream", chunks: [...parts.map((part) => sse(chunk([part]))), sse(last)] };
  },
  fail,
  streamError: sse(fail("overloaded", "").body),
  can: {
    images: true,
    pdfs: true,
    citations: false,
    reasoning: "signed",
    noneChoice: true,
    parallelSwitch: false,
    cacheWrites: false,
  },
};

function partsOf({ reasoning, text, calls }: FullReply, cut: (text: string) => string[], ledger: Ledger): object[] {
  const signed = (part: object) => ({ ...part, thoughtSignature: ledger.sign(carrierOf(part)) });
  return [
    ...reasoning.map(({ text, redacted }) => signed(redacted || !text ? { text: "" } : { text, thought: true })),
    ...cut(text).map((text) => ({ text })),
    ...calls.map(({ id, name, arguments: written }, i) => {
      const part = { functionCall: { id, name, args: parsed(written) } };
      // Of parallel calls, only the first is signed.
      return i === 0 ? signed(part) : part;
    }),
  ];
}

/** Gemini sends arguments as an object, so it has no way to send broken ones. */
function parsed(text: string): object {
  try {
    return JSON.parse(text);
  } catch {
    return {};
  }
}
