import { afterAll, beforeEach, expect, test } from "vitest";
import { provider } from "../../../../shared/providers/bedrock/index.ts";
import { exchange, spec, text, user } from "../../../support/entries.ts";
import { callModel } from "../../../support/model-call.ts";
import { bedrock } from "../../../support/stand-ins/bedrock.ts";
import { startStandIn } from "../../../support/stand-ins/stand-in.ts";

const standIn = await startStandIn(bedrock);
afterAll(standIn.close);
beforeEach(() => {
  standIn.reset();
  standIn.always({ text: "Fine." });
});

const nova = "us.amazon.nova-2-lite-v1:0";
const llama = "us.meta.llama4-scout-17b-instruct-v1:0";

async function send(request, env = {}) {
  await callModel(provider, { ...standIn.env, ...env }, { model: nova, ...request });
  return standIn.requests.at(-1);
}

test("a Bedrock API key wins over access keys, and a changed session token is picked up", async () => {
  expect((await send({}, { AWS_BEARER_TOKEN_BEDROCK: "stand-in-token" })).headers.authorization).toBe(
    "Bearer stand-in-token",
  );
  for (const token of ["first", "second"]) {
    expect((await send({}, { AWS_SESSION_TOKEN: token })).headers["x-amz-security-token"]).toBe(token);
  }
});

test.each(["AWS_REGION", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"])("a missing %s is named", async (name) => {
  await expect(send({}, { [name]: "" })).rejects.toMatchObject({ code: "model_auth", message: `${name} is not set.` });
});

test("an ARN works as a model's id", async () => {
  const model = "arn:aws:bedrock:eu-west-1:123456789012:application-inference-profile/abc";
  expect((await send({ model })).path).toBe(`/model/${encodeURIComponent(model)}/converse-stream`);
});

test("Nova gets sources as JSON, and a cache point only after the instructions", async () => {
  const sources = [{ source: "s", title: "t", text: "x" }];
  const entries = [user("Go"), ...exchange({ parts: [{ type: "sources", sources }] })];
  const { body, items } = await send({ instructions: "Help.", tools: [spec("lookup")], entries });
  expect(JSON.parse(items.at(-1).text)).toEqual(sources);
  expect(body.system).toEqual([{ text: "Help." }, { cachePoint: { type: "default" } }]);
  expect(JSON.stringify([body.messages, body.toolConfig])).not.toContain("cachePoint");
});

test("other makers' models get errors in words, and results in a message of their own", async () => {
  const entries = [user("Go"), ...exchange({ parts: [text("No such order")], isError: true }), user("Well?")];
  const { body, items } = await send({ model: llama, entries });
  expect(items.slice(2).map(({ type }) => type)).toEqual(["result", "assistant", "user"]);
  expect(items[2].text).toBe("Error:\nNo such order");
  expect(JSON.stringify(body)).not.toMatch(/status|cachePoint/);
});

test.each([
  [{ toolChoice: "none" }, "Do not call any tool"],
  [{ parallelCalls: false }, "at most one tool"],
])("a model that has no switch for %j is told in words", async (request, words) => {
  expect((await send({ tools: [spec("lookup")], ...request })).instructions).toContain(words);
});

test("provider options reach the body", async () => {
  const guardrailConfig = { guardrailIdentifier: "g", guardrailVersion: "1" };
  const providerOptions = { bedrock: { guardrailConfig, inferenceConfig: { topP: 0.5 } } };
  const { body } = await send({ options: { maxTokens: 99, providerOptions } });
  expect(body).toMatchObject({ guardrailConfig, inferenceConfig: { maxTokens: 99, topP: 0.5 } });
});
