import { afterAll, afterEach, expect, test, vi } from "vitest";
import { provider } from "../../../../shared/providers/anthropic/index.ts";
import { assistant, exchange, spec, user } from "../../../support/entries.ts";
import { callModel } from "../../../support/model-call.ts";
import { replay } from "../../../support/replay.ts";
import { anthropic } from "../../../support/stand-ins/anthropic.ts";
import { sse } from "../../../support/stand-ins/api.ts";

const server = await replay();
afterAll(server.close);
afterEach(() => vi.unstubAllEnvs());

function answered(body, request = {}, status = 200) {
  const response = Array.isArray(body)
    ? { status, contentType: "text/event-stream", body: body.map((event) => sse(event)).join("") }
    : { status, contentType: "application/json", body: typeof body === "string" ? body : JSON.stringify(body) };
  server.queue.push({ response });
  return callModel(provider, anthropic.env(server.url), { model: "claude-sonnet-5-6", ...request });
}

const message = (stop_reason = "end_turn", content = [{ type: "text", text: "Hi" }]) => ({ content, stop_reason });
const start = (index, content_block) => ({ type: "content_block_start", index, content_block });
const stream = (stop_reason, ...events) => [
  ...events,
  { type: "message_delta", delta: { stop_reason } },
  { type: "message_stop" },
];
const sent = () => server.requests.at(-1);

test.each([
  ["stop_sequence", "end"],
  ["max_tokens", "length"],
  ["refusal", "refusal"],
  ["pause_turn", "pause"],
  ["compaction", "pause"],
])("the stop reason %s means %s", async (reason, stop) => {
  expect(await answered(message(reason))).toMatchObject({ stop });
});

test.each([
  [message("model_context_window_exceeded"), 200, "context_length"],
  [message("schema_enforcement_failed"), 200, "bad_reply"],
  [message("server_timeout"), 200, "model_unavailable"],
  [message("constructor"), 200, "bad_reply"],
  ["<html>A proxy's page</html>", 200, "bad_reply"],
  ["null", 200, "bad_reply"],
  ["<html>Bad gateway</html>", 502, "model_unavailable"],
  [{ error: { message: "Spent", details: { error_code: "enforced_spend_limit_reached" } } }, 429, "model_rejected"],
  [{ error: { message: "Too big", details: { error_code: "media_processing_failed" } } }, 400, "file_rejected"],
  [[{ type: "error", error: { type: "rate_limit_error", message: "Slow down" } }], 200, "rate_limited"],
])("%j with status %i fails as %s, after one request", async (body, status, code) => {
  const before = server.requests.length;
  await expect(answered(body, {}, status)).rejects.toMatchObject({ name: "ModelError", code });
  expect(server.requests.length).toBe(before + 1);
});

test("the content type decides how an answer is read, whatever was asked for", async () => {
  const events = stream("end_turn", start(0, { type: "text", text: "Hi" }));
  expect((await answered(events, { options: { stream: false } })).deltas.text).toBe("Hi");
  expect((await answered(message(), { options: { stream: true } })).deltas.text).toBe("Hi");
});

test("a call that the stream marks as incomplete is left out", async () => {
  const { parts } = await answered(
    stream(
      "end_turn",
      start(0, { type: "tool_use", id: "a", name: "refund", input: {} }),
      { type: "content_block_stop", index: 0, incomplete: true },
      start(0, { type: "text", text: "Another model took over." }),
    ),
  );
  expect(parts).toEqual([{ type: "text", text: "Another model took over." }]);
});

test("the blocks of Anthropic's own tools go back whole, and those tools join ours", async () => {
  const block = { type: "server_tool_use", id: "s", name: "web_search", input: {} };
  const delta = { type: "content_block_delta", index: 0, delta: { type: "input_json_delta", partial_json: '{"q":1}' } };
  const { parts } = await answered(stream("pause_turn", start(0, block), delta));
  const providerOptions = { anthropic: { tools: [{ name: "web_search" }], betas: ["extra"], service_tier: "auto" } };
  await answered(message(), {
    entries: [user("Go"), assistant(...parts)],
    tools: [spec("ours")],
    options: { providerOptions },
  });
  expect(sent().body).toMatchObject({ service_tier: "auto", tools: [{ name: "web_search" }, { name: "ours" }] });
  expect(sent().body.messages[1].content).toEqual([{ ...block, input: { q: 1 } }]);
  expect(sent().headers["anthropic-beta"]).toMatch(/,extra$/);
});

test("the user's own automatic cache mark sets the lifetime of ours", async () => {
  const cache_control = { type: "ephemeral", ttl: "1h" };
  await answered(message(), { instructions: "Help.", options: { providerOptions: { anthropic: { cache_control } } } });
  expect(sent().body).toMatchObject({ cache_control, system: [{ cache_control }] });
});

test("without instructions, the last tool ends the prefix that conversations share", async () => {
  await answered(message(), { tools: [spec("a"), spec("b")] });
  expect(sent().body.tools.map((tool) => tool.cache_control)).toEqual([undefined, { type: "ephemeral" }]);
});

test("an output schema is enforced where the API can", async () => {
  const output = { type: "object", properties: { n: { type: "number" } } };
  const cited = exchange({ parts: [{ type: "sources", sources: [{ source: "s", title: "t", text: "x" }] }] });
  const enforced = (request) => answered(message(), request).then(() => Boolean(sent().body.output_config));
  expect(await enforced({ output })).toBe(true);
  expect(await enforced({ output: { type: "object" } })).toBe(false);
  expect(await enforced({ output, entries: [user("Go"), ...cited] })).toBe(false);
});

test("the process's own credentials are never used", async () => {
  vi.stubEnv("ANTHROPIC_API_KEY", "ambient");
  vi.stubEnv("ANTHROPIC_AUTH_TOKEN", "ambient");
  await expect(callModel(provider, { ANTHROPIC_BASE_URL: server.url }, { model: "m" })).rejects.toThrow(
    "ANTHROPIC_API_KEY is not set",
  );
  await answered(message());
  expect(JSON.stringify(sent().headers)).not.toContain("ambient");
});
