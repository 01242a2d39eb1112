import { expect, test } from "vitest";
import { provider } from "../../../../shared/providers/gemini/index.ts";
import { canned } from "../../../support/canned.ts";
import { afterReply, userSays } from "../../../support/history.ts";
import { callModel, storedFile } from "../../../support/model-call.ts";

const chunk = (parts, ending = {}) => ({ candidates: [{ content: { role: "model", parts }, ...ending }] });
const answer = (...parts) => chunk(parts, { finishReason: "STOP" });
const hi = answer({ text: "Hi" });
const tool = (name) => ({ name, description: name, parameters: { type: "object" } });

/** The outcome of one request, and what the server was sent. */
async function ask(response, request = {}, basePath = "") {
  const { url, requests } = await canned(response);
  const env = { GEMINI_BASE_URL: url + basePath, GEMINI_API_KEY: "key" };
  const reply = await callModel(provider, env, { model: "gemini-3.8-flash", ...request }).catch((error) => error);
  return { reply, ...requests[0] };
}

test.each(["/", "/v1beta", "/v1beta/"])("the base URL may end in %s", async (basePath) => {
  const { path } = await ask(hi, {}, basePath);
  expect(path).toBe("/v1beta/models/gemini-3.8-flash:streamGenerateContent?alt=sse");
});

test("each signature goes back on its own part, even an empty one", async () => {
  const signed = [
    { text: " there", thoughtSignature: "one" },
    { text: "", thoughtSignature: "two" },
  ];
  const { reply } = await ask([chunk([{ text: "H" }]), chunk([{ text: "i" }]), answer(...signed)]);
  const { body } = await ask(hi, { entries: afterReply(reply.parts) });
  expect(body.contents[1].parts).toEqual([{ text: "Hi" }, ...signed]);
});

test("files go inside a function response where they can, and otherwise after all responses", async () => {
  const files = ["image/png", "audio/wav"].map((type) => storedFile("file", type, Uint8Array.of(1, 2, 3)));
  const [png, wav] = files.map(({ mediaType }) => ({ inlineData: { mimeType: mediaType, data: "AQID" } }));
  const entries = afterReply([{ type: "call", name: "a" }], { parts: files });
  const { contents } = (await ask(hi, { entries })).body;
  expect(contents[1].parts[0].thoughtSignature).toBe("skip_thought_signature_validator");
  expect(contents[2].parts).toMatchObject([{ functionResponse: { parts: [png] } }, wav]);
  const legacy = (await ask(hi, { entries, model: "gemini-2.5-flash" })).body;
  expect(legacy.contents[2].parts).toMatchObject([{ functionResponse: { name: "a" } }, png, wav]);
});

test("a paused reply goes on from its token, and is one turn afterwards", async () => {
  const first = await ask(chunk([{ text: "One" }], { finishReason: "CONTINUATION", continuationToken: "token" }));
  expect(first.reply.stop).toBe("pause");
  const entries = [userSays("Hello"), { role: "assistant", parts: first.reply.parts }];
  const second = await ask(answer({ text: " two" }), { entries });
  expect(second.body).toEqual({ ...first.body, continuationToken: "token" });
  const { body } = await ask(hi, { entries: [...entries, ...afterReply(second.reply.parts).slice(1)] });
  expect(body).not.toHaveProperty("continuationToken");
  expect(body.contents[1]).toEqual({ role: "model", parts: [{ text: "One" }, { text: " two" }] });
});

test.each([
  ["gemini-3.8-flash", "none", { thinkingLevel: "LOW" }],
  ["gemini-3.5-flash", "none", { thinkingLevel: "MINIMAL" }],
  ["gemini-4-neon", "max", { thinkingLevel: "XHIGH", includeThoughts: true }],
  ["gemini-2.5-flash", "none", { thinkingBudget: 0 }],
  ["gemini-2.5-pro", "none", { thinkingBudget: 128 }],
])("%s is asked for the thinking nearest to %s", async (model, reasoning, expected) => {
  expect((await ask(hi, { model, options: { reasoning } })).body.generationConfig.thinkingConfig).toMatchObject(
    expected,
  );
});

test("an answer's schema is enforced, except beside a forced call", async () => {
  const request = { output: { type: "array", items: { const: "a" } }, tools: [tool("a")] };
  expect((await ask(hi, request)).body.generationConfig.responseJsonSchema.items).toEqual({ enum: ["a"] });
  expect((await ask(hi, { ...request, toolChoice: "required" })).body.generationConfig).toEqual({});
});

const finishing = (finishReason) => ({ candidates: [{ finishReason }] });
const daily = { violations: [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel" }] };

test.each([
  [{ promptFeedback: { blockReason: "OTHER" } }, { stop: "refusal" }],
  [finishing("RECITATION"), { stop: "refusal" }],
  [finishing("SPII"), { stop: "refusal" }],
  [finishing("FUNCTION_CALL"), { stop: "end" }],
  [finishing("MALFORMED_FUNCTION_CALL"), { code: "bad_reply" }],
  [finishing("UNEXPECTED_TOOL_CALL"), { code: "bad_reply" }],
  [finishing("MISSING_THOUGHT_SIGNATURE"), { code: "stale_reasoning" }],
  [{ status: 200, body: [chunk([{ text: "Oh, " }]), hi] }, { parts: [{ text: "Oh, Hi" }] }],
  [{ status: 429, body: { error: { message: "Quota", details: [daily] } } }, { code: "model_rejected" }],
  [{ status: 400, body: { error: { message: "Corrupted thought signature." } } }, { code: "stale_reasoning" }],
  [{ status: 503, body: "<html>" }, { code: "overloaded" }],
  [
    { status: 401, body: { error: "No entry" } },
    { code: "model_auth", message: expect.stringContaining("No entry") },
  ],
])("%j gives %j", async (response, expected) => {
  expect((await ask(response)).reply).toMatchObject(expected);
});
