import { createHash } from "node:crypto";
import { crc32 } from "node:zlib";
import { claudeBlocks, claudeStop, parsedInput } from "./anthropic.ts";
import { type Api, demand, type Failure, pieces, type Seen } from "./api.ts";
import { asMessagesRequest } from "./bedrock-request.ts";
import { readClaude } from "./claude-rules.ts";

type Wire = Seen["body"];

const failures: Record<Failure, [number, string, string?]> = {
  invalid: [400, "ValidationException"],
  auth: [403, "UnrecognizedClientException", "The security token included in the request is invalid."],
  rate_limit: [429, "ThrottlingException", "Too many tokens, please wait before trying again."],
  overloaded: [503, "ServiceUnavailableException", "Bedrock is unable to process your request."],
  server: [500, "InternalServerException", "The system encountered an unexpected error."],
  context_length: [400, "ValidationException", "Input is too long for requested model."],
  file: [400, "ValidationException", "The model returned the following errors: Could not process image"],
};

export const bedrock: Api = {
  name: "Bedrock",
  model: "bedrock/us.anthropic.claude-sonnet-5-5",
  env: (url) => ({
    AWS_ACCESS_KEY_ID: "STANDIN",
    AWS_SECRET_ACCESS_KEY: "stand-in-secret",
    AWS_REGION: "eu-west-1",
    AWS_ENDPOINT_URL_BEDROCK_RUNTIME: url,
  }),
  can: {
    images: true,
    pdfs: true,
    citations: true,
    reasoning: "signed",
    noneChoice: true,
    parallelSwitch: true,
    cacheWrites: true,
  },

  read(request, ledger) {
    const accepted = /^AWS4-HMAC-SHA256 Credential=STANDIN\/\d{8}\/eu-west-1\/bedrock\/|^Bearer stand-in-token$/;
    demand(accepted.test(request.headers.authorization ?? ""), "Wrong credentials", "auth");
    if (!request.headers.authorization?.startsWith("Bearer")) {
      const hash = createHash("sha256").update(request.text).digest("hex");
      demand(request.headers["x-amz-content-sha256"] === hash, "The signed hash is not the body's", "auth");
    }
    return { ...readClaude(asMessagesRequest(request), ledger), stream: request.path.endsWith("-stream") };
  },

  write(reply, seen, ledger) {
    const { input, output, cacheRead, cacheWrite } = reply.usage;
    const usage = {
      inputTokens: input,
      outputTokens: output,
      cacheReadInputTokens: cacheRead,
      cacheWriteInputTokens: cacheWrite,
    };
    const blocks = claudeBlocks(reply, asMessagesRequest(seen), ledger);
    const stopReason = reply.stop === "refusal" ? "content_filtered" : claudeStop(reply);
    if (!seen.stream) {
      const message = { role: "assistant", content: blocks.map(wholeBlock) };
      return { contentType: "application/json", chunks: [JSON.stringify({ output: { message }, stopReason, usage })] };
    }
    const chunks = [
      frame("event", "messageStart", { role: "assistant" }),
      ...blocks.flatMap(blockFrames),
      frame("event", "messageStop", { stopReason }),
      frame("event", "metadata", { usage }),
    ];
    return { contentType: "application/vnd.amazon.eventstream", chunks };
  },

  fail(failure, invalid) {
    const [status, type, message = invalid] = failures[failure];
    return { status, headers: { "x-amzn-errortype": type }, body: { message } };
  },

  streamError: frame("exception", "serviceUnavailableException", {
    message: "Bedrock is unable to process your request.",
  }),
};

const citationOf = ({ source, title, cited_text }: Wire) => ({ source, title, sourceContent: [{ text: cited_text }] });

function wholeBlock({ type, text, citations, thinking, signature, data, id, name, json }: Wire): object {
  if (type === "tool_use") return { toolUse: { toolUseId: id, name, input: parsedInput(json) } };
  if (type === "thinking") return { reasoningContent: { reasoningText: { text: thinking, signature } } };
  if (type === "redacted_thinking") return { reasoningContent: { redactedContent: data } };
  return citations ? { citationsContent: { content: [{ text }], citations: citations.map(citationOf) } } : { text };
}

function blockFrames(block: Wire, contentBlockIndex: number): Uint8Array[] {
  const { text = "", citations, thinking = "", signature, data, id, name, json = "" } = block;
  const deltas = [
    ...(citations ?? []).map((citation: Wire) => ({ citation: citationOf(citation) })),
    ...pieces(text).map((text) => ({ text })),
    ...pieces(thinking).map((text) => ({ reasoningContent: { text } })),
    ...(signature || data ? [{ reasoningContent: { signature, redactedContent: data } }] : []),
    ...pieces(json === "{}" ? "" : json).map((input) => ({ toolUse: { input } })),
  ];
  return [
    ...(id
      ? [frame("event", "contentBlockStart", { contentBlockIndex, start: { toolUse: { toolUseId: id, name } } })]
      : []),
    ...deltas.map((delta) => frame("event", "contentBlockDelta", { contentBlockIndex, delta })),
    frame("event", "contentBlockStop", { contentBlockIndex }),
  ];
}

/** One message of AWS's binary event stream: two lengths, their checksum, headers, payload and a last checksum. */
export function frame(kind: "event" | "exception", type: string, payload: object): Uint8Array {
  const stringType = 7;
  const word = (value: number) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const checked = (bytes: Buffer) => Buffer.concat([bytes, word(crc32(bytes))]);
  const headers = Buffer.concat(
    Object.entries({ ":message-type": kind, [`:${kind}-type`]: type, ":content-type": "application/json" }).map(
      ([name, value]) =>
        Buffer.from([name.length, ...Buffer.from(name), stringType, 0, value.length, ...Buffer.from(value)]),
    ),
  );
  const body = Buffer.from(JSON.stringify(payload));
  const prelude = checked(Buffer.concat([word(16 + headers.length + body.length), word(headers.length)]));
  return checked(Buffer.concat([prelude, headers, body]));
}
