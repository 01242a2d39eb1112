import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { provider } from "../../../../shared/providers/openai/index.ts";
import { fitSchema } from "../../../../shared/providers/openai/schema.ts";
import { canned } from "../../../support/canned.ts";
import { afterReply, userSays } from "../../../support/history.ts";
import { callModel } from "../../../support/model-call.ts";
import { openai } from "../../../support/stand-ins/openai.ts";
import { startStandIn } from "../../../support/stand-ins/stand-in.ts";

const api = await startStandIn(openai);
afterAll(api.close);
beforeEach(() => {
  api.reset();
  api.always({ text: "Hi" });
});

const model = "gpt-6.1-terra";
const call = (request = {}) => callModel(provider, api.env, { model, ...request });
const sent = () => api.requests.at(-1);
const tool = (name) => ({ name, description: name, parameters: { type: "object", properties: {} } });
const answeredWith = async (response) =>
  callModel(provider, openai.env((await canned(response)).url), { model }).catch((error) => error);

test("tools come and go without a change to the prefix, so reasoning is kept", async () => {
  const tools = [tool("a"), tool("b")];
  api.script({ reasoning: [{ text: "One\n\nTwo" }], calls: [{ name: "a", arguments: '{ "spaced": 1.0 }' }] });
  const first = await call({ tools });
  expect(first.deltas.reasoning).toBe("One\n\nTwo");

  const entries = [...afterReply(first.parts), { role: "tools", add: [tool("c")], remove: ["a"] }];
  await call({ tools, entries, toolChoice: "required" });
  expect(sent().body.tools).toEqual(api.requests[0].body.tools);
  expect(sent()).toMatchObject({ tools: [{ name: "b" }, { name: "c" }], toolChoice: "required" });
  expect(sent().items[1]).toEqual({ type: "reasoning", text: "One\n\nTwo", signature: api.signatures()[0] });
  expect(sent().body.input[2].arguments).toBe('{ "spaced": 1.0 }');

  const later = [...entries, ...afterReply([{ type: "text", text: "Hi" }]).slice(1)];
  await call({ tools, entries: [...later, { role: "tools", add: [tool("a")], remove: ["b", "c"] }] });
  expect(sent().tools).toMatchObject([{ name: "a" }]);
  await call({ tools, entries: [...later, { role: "tools", add: [], remove: ["b", "c"] }] });
  expect(sent().toolChoice).toBe("none");
});

test("a strict tool that was added later gets no placeholders, and the model gets its own text back", async () => {
  const parameters = fitSchema({ type: "object", properties: { note: { type: "string" } } }, { strict: true });
  const added = { role: "tools", add: [{ ...tool("a"), parameters, strict: true }], remove: [] };
  api.script({ calls: [{ name: "a", arguments: { note: null } }] });
  const { parts } = await call({ entries: [userSays("Hello"), added] });
  expect(parts).toMatchObject([{ arguments: "{}" }]);
  await call({ entries: afterReply(parts).toSpliced(1, 0, added) });
  expect(sent().items[1].arguments).toEqual({ note: null });
});

test("reasoning that was cut short before any answer is not sent back", async () => {
  api.script({ reasoning: [{ text: "Hmm" }], stop: "length" });
  await call({ entries: afterReply((await call()).parts) });
  expect(sent().items.map(({ type }) => type)).toEqual(["user", "user"]);
});

test("a message keeps its phase", async () => {
  await call({ entries: afterReply((await call()).parts) });
  expect(sent().body.input[1]).toMatchObject({ role: "assistant", phase: "final_answer" });
});

test.each([
  ["gpt-6.1-terra", "none", "none"],
  ["gpt-6.3-astra", "none", "low"],
  ["gpt-5-nano", "none", "minimal"],
  ["gpt-5.5", "max", "xhigh"],
  ["gpt-7", "max", "max"],
  ["o3", "max", "high"],
  ["gpt-4.1", "high", undefined],
])("%s is asked for the effort nearest to %s", async (model, reasoning, effort) => {
  await call({ model, options: { reasoning } });
  expect(sent().body.reasoning?.effort).toBe(effort);
});

test("options reach the request, and hosted tools join ours", async () => {
  const providerOptions = {
    openai: { reasoning: { summary: "auto" }, tools: [{ type: "web_search" }] },
    gemini: { x: 1 },
  };
  await call({ tools: [tool("a")], options: { reasoning: "none", temperature: 0, cache: false, providerOptions } });
  expect(sent().body).toMatchObject({
    reasoning: { effort: "none", summary: "auto" },
    temperature: 0,
    prompt_cache_options: { mode: "explicit" },
    tools: [{ name: "a", strict: false }, { type: "web_search" }],
  });
});

test("an answer's schema is strict only if that changes nothing", async () => {
  const loose = { type: "object", properties: { n: { type: "number" } } };
  await call({ output: loose });
  expect(sent().body.text.format).toMatchObject({ schema: loose, strict: false });
  await call({ output: { ...loose, required: ["n"], additionalProperties: false } });
  expect(sent().body.text.format.strict).toBe(true);
});

test("nothing from the process's environment is sent", async ({ onTestFinished }) => {
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of ["OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"]) {
    vi.stubEnv(name, "ambient");
  }
  vi.stubEnv("OPENAI_CUSTOM_HEADERS", "x-secret: ambient");
  const server = await canned({ output: [] });
  await callModel(provider, openai.env(server.url), { model });
  expect(JSON.stringify(server.requests[0].headers)).not.toContain("ambient");
  await expect(callModel(provider, { OPENAI_BASE_URL: server.url }, { model })).rejects.toThrow("OPENAI_API_KEY");
});

const message = (content) => ({ id: "msg", type: "message", content: [content] });
const failed = (code, message = "No") => [{ type: "response.failed", response: { error: { code, message } } }];
const cited = {
  type: "output_text",
  text: "A",
  annotations: [{ type: "url_citation", url: "https://a.test", title: "T" }],
};

test.each([
  [{ output: [message({ type: "refusal", refusal: "No." })] }, { stop: "refusal", parts: [{ text: "No." }] }],
  [{ output: [message(cited)] }, { parts: [{ citations: [{ source: "https://a.test", title: "T" }] }] }],
  [
    { output: [], status: "incomplete", incomplete_details: { reason: "reasoning_deadline_exceeded" } },
    { stop: "length" },
  ],
  [{ output: [], status: "cancelled" }, { code: "bad_reply" }],
  [{ status: 200, body: "<html>" }, { code: "bad_reply" }],
  [{ status: 429, body: { error: { code: "insufficient_quota", message: "Pay" } } }, { code: "model_rejected" }],
  [{ status: 400, body: { error: { code: "invalid_encrypted_content", message: "No" } } }, { code: "stale_reasoning" }],
  [failed("rate_limit_exceeded", "Please try again in 1.5s."), { code: "rate_limited", retryAfter: 1500 }],
  [failed("server_error"), { code: "model_unavailable" }],
  [failed("invalid_prompt"), { code: "model_rejected" }],
  [failed("image_too_large"), { code: "file_rejected" }],
  [[{ type: "error", error: { code: "context_length_exceeded", message: "No" } }], { code: "context_length" }],
])("%j gives %j", async (response, expected) => {
  expect(await answeredWith(response)).toMatchObject(expected);
});
