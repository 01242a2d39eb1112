import Anthropic from "@anthropic-ai/sdk";
import { afterAll, describe, expect, test } from "vitest";
import { textOf } from "../../../../shared/conversation/content.ts";
import { provider as anthropic } from "../../../../shared/providers/anthropic/index.ts";
import { provider as bedrock } from "../../../../shared/providers/bedrock/index.ts";
import { call, spec, text } from "../../../support/entries.ts";
import { callModel, storedFile } from "../../../support/model-call.ts";
import {
  hasRecordings,
  needsRecordings,
  readRecording,
  recordedBytes,
  recordingNames,
  replay,
} from "../../../support/replay.ts";
import { anthropic as anthropicApi } from "../../../support/stand-ins/anthropic.ts";
import { bedrock as bedrockApi } from "../../../support/stand-ins/bedrock.ts";
import { asMessagesRequest } from "../../../support/stand-ins/bedrock-request.ts";
import { readClaude } from "../../../support/stand-ins/claude-rules.ts";

const server = await replay();
afterAll(server.close);

/** What Anthropic's own accumulator makes of the response. */
async function anthropicAnswer(exchange) {
  server.queue.push(exchange);
  const { messages } = new Anthropic({ apiKey: "key", baseURL: server.url });
  const request = { model: "model", max_tokens: 1, messages: [] };
  const { content, usage } = await (exchange.request.body.stream
    ? messages.stream(request).finalMessage()
    : messages.create(request));
  const pick = (field) => content.flatMap((block) => block[field] ?? []);
  return {
    text: pick("text").join(""),
    reasoning: pick("thinking").join(""),
    signatures: pick("signature"),
    cited: pick("citations").map((citation) => citation.source),
    calls: content.filter(({ type }) => type === "tool_use").map(({ id, name, input }) => [id, name, input]),
    tokens: [usage.input_tokens, usage.output_tokens],
  };
}

/** Read straight from the recorded bytes. */
function bedrockAnswer(exchange) {
  const bytes = recordedBytes(exchange);
  const events = [];
  if (!exchange.response.bodyBase64) events.push(JSON.parse(bytes));
  for (let at = 0; exchange.response.bodyBase64 && at < bytes.length; at += bytes.readUInt32BE(at)) {
    events.push(JSON.parse(bytes.subarray(at + 12 + bytes.readUInt32BE(at + 4), at + bytes.readUInt32BE(at) - 4)));
  }
  const blocks = events.flatMap((event) => event.output?.message.content ?? event.delta ?? event.start ?? []);
  const thoughts = blocks.flatMap((block) => block.reasoningContent ?? []);
  const calls = [];
  for (const { toolUseId, name, input = "" } of blocks.flatMap((block) => block.toolUse ?? [])) {
    if (toolUseId) calls.push([toolUseId, name, input]);
    else calls.at(-1)[2] += input;
  }
  const { usage } = events.at(-1);
  return {
    text: blocks.map((block) => (block.citationsContent?.content[0] ?? block).text ?? "").join(""),
    reasoning: thoughts.map((thought) => thought.text ?? "").join(""),
    signatures: thoughts.flatMap((thought) => thought.signature ?? []),
    cited: blocks.flatMap((block) => block.citationsContent?.citations ?? []).map((citation) => citation.source),
    calls: calls.map(([id, name, input]) => [id, name, typeof input === "string" ? JSON.parse(input || "{}") : input]),
    tokens: [usage.inputTokens, usage.outputTokens],
  };
}

/** The history that a recorded request holds, in our own form. */
function entriesOf(items) {
  const entries = [];
  const open = (role, key) =>
    (entries.at(-1)?.role === role ? entries.at(-1) : entries[entries.push({ role, [key]: [] }) - 1])[key];
  for (const item of items) {
    const parts = entries.at(-1)?.results?.at(-1).result.parts;
    if (item.type === "call") open("assistant", "parts").push(call(item.id, item.name, item.arguments));
    else if (item.type === "result")
      open("results", "results").push({ call: call(item.id), result: { parts: [text(item.text)] } });
    else if (item.type === "source") parts.push({ type: "sources", sources: [item] });
    else if (item.type === "file") parts.push(storedFile("file", item.mediaType, Buffer.from(item.base64, "base64")));
    else open(item.type, "parts").push(text(item.text));
  }
  return entries;
}

const apis = [
  { name: "anthropic", provider: anthropic, api: anthropicApi, answer: anthropicAnswer, translate: ({ body }) => body },
  { name: "bedrock", provider: bedrock, api: bedrockApi, answer: bedrockAnswer, translate: asMessagesRequest },
];

describe.skipIf(!hasRecordings).each(apis)(
  `recorded $name traffic${needsRecordings}`,
  ({ name, provider, api, answer, translate }) => {
    const env = api.env(server.url);

    test.each(recordingNames(name).filter((file) => !file.startsWith("error")))("%s", async (file) => {
      for (const exchange of readRecording(name, file)) {
        const { url, body } = exchange.request;
        const recorded = translate({ path: new URL(url).pathname, headers: {}, body });
        // This also shows that the stand-in's rules accept what the real service accepted.
        const { items, tools, toolChoice, parallelCalls } = readClaude(recorded, undefined);
        const expected = await answer(exchange);
        server.queue.push(exchange);
        const { parts, stop, usage, deltas } = await callModel(provider, env, {
          model: recorded.model,
          entries: entriesOf(items),
          tools: tools.map((tool) => spec(tool.name, { parameters: tool.parameters })),
          toolChoice,
          parallelCalls,
          options: { stream: body.stream ?? url.endsWith("-stream") },
        });

        expect({
          text: textOf(parts),
          reasoning: textOf(parts, "reasoning"),
          signatures: parts.flatMap((part) => (part.type === "reasoning" ? part.native : [])),
          cited: parts.flatMap((part) => part.citations ?? []).map((citation) => citation.source),
          calls: parts
            .filter(({ type }) => type === "call")
            .map((part) => [part.providerId, part.name, JSON.parse(part.arguments || "{}")]),
          tokens: [usage.input, usage.output],
        }).toEqual(expected);
        expect(usage.input).toBeGreaterThan(0);
        expect([stop, deltas]).toEqual(["end", { text: expected.text, reasoning: expected.reasoning }]);

        const sent = readClaude(translate(server.requests.at(-1)), undefined);
        const labelled = items.map((item) =>
          item.type === "result" ? { ...item, text: expect.stringContaining(item.text) } : item,
        );
        expect(sent).toMatchObject({
          items: labelled,
          toolChoice,
          parallelCalls,
          tools: tools.map(({ entry, ...tool }) => tool),
        });
      }
    });

    test.each([
      ["error-auth", "model_auth"],
      ["error-context-length", "context_length"],
    ])("%s", async (file, code) => {
      server.queue.push(readRecording(name, file).at(-1));
      await expect(callModel(provider, env, { model: "claude-haiku-4-5" })).rejects.toMatchObject({
        code,
        transient: false,
      });
    });
  },
);
