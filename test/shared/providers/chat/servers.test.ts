import { expect, test } from "vitest";
import { provider as compatible } from "../../../../shared/providers/compatible/index.ts";
import { provider as deepseek } from "../../../../shared/providers/deepseek/index.ts";
import { fitSchema } from "../../../../shared/providers/openai/schema.ts";
import { canned } from "../../../support/canned.ts";
import { afterReply } from "../../../support/history.ts";
import { callModel } from "../../../support/model-call.ts";

const stream = (...deltas) => [
  ...deltas.map((delta) => ({ choices: [{ delta }] })),
  { choices: [{ delta: {}, finish_reason: "stop" }] },
];
const hi = stream({ content: "Hi" });
const tools = [{ name: "a", description: "A", parameters: { type: "object", properties: {} } }];

/** The outcome of one request, and what the server was sent. */
async function ask(response, request = {}, provider = compatible) {
  const { url, requests } = await canned(response);
  const env = { COMPATIBLE_BASE_URL: `${url}/v1/chat/completions`, DEEPSEEK_BASE_URL: url, DEEPSEEK_API_KEY: "key" };
  const reply = await callModel(provider, env, { model: "qwen3", ...request }).catch((error) => error);
  return { reply, ...requests[0] };
}

test("a local server gets no key, and only the fields that every server knows", async () => {
  const { path, headers, body } = await ask(hi, { tools });
  expect(path).toBe("/v1/chat/completions");
  expect(headers).not.toHaveProperty("authorization");
  expect(Object.keys(body)).toEqual(["model", "stream", "stream_options", "tools", "messages"]);
});

const piece = (index, id, name, text) => ({ tool_calls: [{ index, id, function: { name, arguments: text } }] });
const none = undefined;

test.each([
  ["interleaved", [piece(0, "x", "a", '{"n"'), piece(1, "y", "b", "{}"), piece(0, none, none, ":1}")]],
  ["all numbered 0", [piece(0, "x", "a", '{"n":1}'), piece(0, "y", "b", "{}")]],
  ["without numbers", [piece(none, "x", "a", '{"n"'), piece(none, "", "", ":1}"), piece(none, "y", "b", "{}")]],
  ["without ids", [piece(0, none, "a", '{"n":1}'), piece(0, none, "b", "{}")]],
  ["with the name repeated", [piece(0, "x", "a", '{"n"'), piece(0, "x", "a", ":1}"), piece(1, "y", "b", "{}")]],
  [
    "with the name again at the end",
    [piece(0, "x", "a", '{"n":1}'), piece(0, none, "a", ""), piece(1, "y", "b", "{}")],
  ],
  ["with objects for arguments", [piece(0, "x", "a", { n: 1 }), piece(1, "y", "b", {})]],
])("streamed calls are told apart: %s", async (_, deltas) => {
  expect((await ask(stream(...deltas))).reply.parts).toMatchObject([
    { name: "a", arguments: '{"n":1}' },
    { name: "b", arguments: "{}" },
  ]);
});

test("OpenRouter's signed reasoning and Gemini's signature go back whole", async () => {
  const detail = (fields) => ({ type: "reasoning.text", index: 0, ...fields });
  const encrypted = { type: "reasoning.encrypted", data: "abc==", index: 1 };
  const extra_content = { google: { thought_signature: "sig" } };
  const { reply } = await ask(
    stream(
      { reasoning: "Let ", reasoning_details: [detail({ text: "Let " })] },
      { reasoning: "me", reasoning_details: [detail({ text: "me" })] },
      { reasoning_details: [detail({ signature: "signed" }), encrypted] },
      { tool_calls: [{ id: "x", function: { name: "a", arguments: "{}" }, extra_content }] },
    ),
  );
  expect(reply.deltas.reasoning).toBe("Let me");
  expect((await ask(hi, { entries: afterReply(reply.parts) })).body.messages[1]).toMatchObject({
    reasoning_details: [detail({ text: "Let me", signature: "signed" }), encrypted],
    tool_calls: [{ extra_content }],
  });
});

test("Mistral's thinking is reasoning, and it gets ids of nine characters", async () => {
  const model = "magistral-medium-latest";
  const content = [{ thinking: [{ text: "Hmm" }] }, { text: "Hi" }];
  const foreign = ["toolu_01A", "g6fVbXS8K", none].map((providerId) => ({ type: "call", name: "a", providerId }));
  const { reply, body } = await ask(stream({ content }), { model, entries: afterReply(foreign) });
  expect(reply.deltas).toEqual({ reasoning: "Hmm", text: "Hi" });
  const ids = body.messages[1].tool_calls.map(({ id }) => id);
  expect([...new Set(ids)].join()).toMatch(/^[a-z0-9]{9},g6fVbXS8K,[a-z0-9]{9}$/);
  expect(body.messages.slice(2).map((message) => message.tool_call_id)).toEqual(ids);
  expect(body).not.toHaveProperty("stream_options");
});

test("a strict tool gets no placeholders", async () => {
  const parameters = fitSchema({ type: "object", properties: { note: { type: "string" } } }, { strict: true });
  const { reply } = await ask(stream(piece(0, "x", "a", '{"note":null}')), {
    tools: [{ ...tools[0], parameters, strict: true }],
  });
  expect(reply.parts).toMatchObject([{ arguments: "{}" }]);
});

test("OpenAI's own endpoint gets its token limit, and no reasoning beside tools", async () => {
  const { body } = await ask(hi, { model: "gpt-6-luna", tools, options: { maxTokens: 99 } });
  expect(body).toMatchObject({ max_completion_tokens: 99, reasoning_effort: "none" });
  expect(body).not.toHaveProperty("max_tokens");
});

test("a format is enforced only when it cannot keep the model from calling a tool", async () => {
  const output = { type: "object", properties: {} };
  expect((await ask(hi, { output, tools })).body).not.toHaveProperty("response_format");
  expect((await ask(hi, { output })).body.response_format.json_schema.schema).toEqual(output);
});

test("DeepSeek thinks unless a call is forced", async () => {
  const request = { model: "deepseek-flash", tools, options: { reasoning: "medium" } };
  expect((await ask(hi, request, deepseek)).body).toMatchObject({
    thinking: { type: "enabled" },
    reasoning_effort: "high",
  });
  const { body } = await ask(hi, { ...request, toolChoice: { tool: "a" } }, deepseek);
  expect(body).toMatchObject({ thinking: { type: "disabled" }, tool_choice: { function: { name: "a" } } });
});

const finishing = (finish_reason) => ({ choices: [{ message: { content: "Hi" }, finish_reason }] });

test.each([
  [finishing("model_length"), { stop: "length" }],
  [finishing("error"), { code: "model_unavailable" }],
  [finishing("insufficient_system_resource"), { code: "overloaded" }],
  [stream({ refusal: "No." }), { stop: "refusal", parts: [{ text: "No." }] }],
  [hi.slice(0, 1), { code: "model_unavailable" }],
  [{ choices: [] }, { code: "bad_reply" }],
  [{ error: { code: 429, message: "Slow down" } }, { code: "rate_limited" }],
  [
    { status: 404, body: { error: "model 'x' not found" } },
    { message: expect.stringContaining("model 'x' not found") },
  ],
  [
    { status: 404, body: { error: { message: "No endpoints found that support image input" } } },
    { code: "file_rejected" },
  ],
  [{ status: 422, body: { detail: [{ msg: "Extra inputs" }] } }, { message: expect.stringContaining("Extra inputs") }],
  [{ status: 502, body: "<html>Bad gateway</html>" }, { code: "model_unavailable" }],
])("%j gives %j", async (response, expected) => {
  expect((await ask(response)).reply).toMatchObject(expected);
});
