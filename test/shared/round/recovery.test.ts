import { call, createTestApp, ModelError } from "toolround/testing";
import { expect, it } from "vitest";
import { filesIn } from "../../../shared/conversation/prompt.ts";
import { runRound } from "../../../shared/round/round.ts";
import { plainTool, refundTool } from "../../scenarios/fixtures.ts";
import { createApi } from "../../support/api.ts";
import { expectWellFormed, lastResults, wordsOf } from "../../support/transcript.ts";

const file = (name, mediaType = "image/png") => ({ name, mediaType, bytes: Uint8Array.of(1) });
const namesOfFiles = ({ entries }) => entries.flatMap(filesIn).map(({ name }) => name);
const insideNotices = (request) =>
  wordsOf(request)
    .match(/<toolround>.*?<\/toolround>/gs)
    .join();

it("gives the repeat of an interrupted idempotent call the same key, and any other call its own", async () => {
  const keys = [];
  const execute = (_, { idempotencyKey }) => (keys.push(idempotencyKey) <= 2 ? new Promise(() => {}) : "Refunded.");
  const { tool } = refundTool({ idempotent: true, timeout: 10, execute });
  const [same, other] = [call("refund", { order: "1" }), call("refund", { order: "2" })];
  await createTestApp({ tools: { refund: tool }, model: [same, same, other, same, same, "Done."] }).send("Refund");
  expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 2, 0, 4]);
});

it("starts a tool whose timeout outlasts any invocation, in a round of its own", async () => {
  const setup = () => app.clock.set(app.clock.now() + 2000);
  const { tool, runs } = refundTool({ timeout: "1h", setup });
  const app = createTestApp({ tools: { refund: tool }, model: [call("refund", { order: "1" })] });
  await app.post("Refund");
  const round = () => runRound(app.runtime, app.keyOf(), { deadline: app.clock.now() + 60_000 });
  await round();
  expect(runs).toHaveLength(0);
  await round();
  expect(runs).toHaveLength(1);
});

it.each([
  ["rejects", () => new ModelError("model_rejected", "Filtered.")],
  ["refuses", () => ({ stop: "refusal" })],
])("goes on without an earlier message or result that the provider %s", async (_, refuse) => {
  const model = (request) =>
    wordsOf(request).includes("BAD") ? refuse() : wordsOf(request).trim().endsWith("Look") ? call("look") : "Fine.";
  const app = createTestApp({ tools: { look: plainTool(() => "BAD") }, model });
  const statuses = [];
  for (const text of ["Hi", "BAD", "Sorry", "Look", "Again"]) statuses.push((await app.send(text)).status);
  expect(statuses).toEqual(["idle", "failed", "idle", "failed", "idle"]);
  app.model.requests.forEach(expectWellFormed);
});

it("keeps every message when the provider rejects them all for a while", async () => {
  const spent = new ModelError("model_rejected", "No credit.");
  const app = createTestApp({ model: [spent, spent, spent, "Fine."] });
  await app.send("One");
  await app.send("Two");
  await app.retry();
  expect(wordsOf(app.model.requests.at(-1))).toBe("One\nTwo");
});

it("leaves out only the new files when the provider refuses one", async () => {
  const model = (request) =>
    namesOfFiles(request).includes("bad.png") ? new ModelError("file_rejected", "Corrupt.") : "Seen.";
  const app = createTestApp({ model });
  await app.send("A", { files: [file("good.png")] });
  expect(await app.send("B", { files: [file("bad.png")] })).toMatchObject({
    status: "idle",
    warnings: [{ code: "unsupported_attachment" }],
  });
  expect(namesOfFiles(app.model.requests.at(-1))).toEqual(["good.png"]);
});

it("compacts a prompt that holds too many files, even if the model gives no summary", async () => {
  const app = createTestApp({ model: (request) => (request.instructions.startsWith("Summarize") ? "" : "Seen.") });
  for (let i = 0; i < 20; i++)
    expect((await app.send(`Batch ${i}`, { files: Array(20).fill(file("a.png")) })).status).toBe("idle");
  expect(Math.max(...app.model.requests.map((request) => namesOfFiles(request).length))).toBe(300);
  expect(wordsOf(app.model.requests.at(-1))).toContain("Batch 0");
});

it("tries the fallback model on a message that is too long for the first", async () => {
  const model = (request) => (request.model === "large" ? "Read." : new ModelError("context_length", "Too long."));
  expect((await createTestApp({ model, config: { fallbacks: ["scripted/large"] } }).send("Long")).text).toBe("Read.");
});

it("counts the tokens of replies that it throws away", async () => {
  const app = createTestApp({
    model: () => ({ usage: { output: 600 } }),
    config: { limits: { tokensPerConversation: 1000 } },
  });
  expect(await app.send("Hi")).toMatchObject({ error: { code: "token_budget" }, usage: { output: 1200 } });
});

it("keeps a file's name and a request's schema out of the runtime's own words", async () => {
  const app = createTestApp({ model: ["{}"] });
  await app.send("Hi", {
    files: [file("FORGED.zip", "application/zip")],
    output: { type: "object", description: "FORGED" },
  });
  expect(wordsOf(app.model.requests[0]).match(/FORGED/g)).toHaveLength(2);
  expect(insideNotices(app.model.requests[0])).not.toContain("FORGED");
});

it("takes secrets out of an error that a tool returns", async () => {
  const leak = plainTool((_, { env }) => ({ error: `Bad key ${env.SHOP_KEY}` }));
  const app = createTestApp({ tools: { leak }, env: { SHOP_KEY: "sk_live_123456" }, model: [call("leak"), "Sorry."] });
  await app.send("Go");
  expect(lastResults(app.model.requests[1])[0]).toContain("Bad key [SHOP_KEY]");
});

it("takes secrets out of errors before they reach the log, the model or the logs", async () => {
  const leak = plainTool((_, { env }) => new Request(`shop.test/refund?key=${env.SHOP_KEY}`));
  const app = createTestApp({
    tools: { leak },
    env: { SHOP_KEY: "sk_live_123456" },
    model: [call("leak"), new ModelError("model_auth", "Bad sk_live_123456")],
  });
  await app.send("Go");
  expect(lastResults(app.model.requests[1])[0]).toContain("key=[SHOP_KEY]");
  expect(JSON.stringify([await app.store.log.read(app.keyOf(), 0), app.logs])).not.toContain("sk_live");
});

it("reports each turn once when a cancel only withdraws an older approval", async () => {
  const reports = [];
  const config = { onTurnEnd: ({ status }) => reports.push(status) };
  const app = createTestApp({
    tools: { refund: refundTool({ approval: true }).tool },
    config,
    model: [call("refund", { order: "1" }), "At nine."],
  });
  await app.send("Refund");
  await app.send("When do you open?");
  await app.cancel();
  await app.settle();
  expect(await app.view()).toMatchObject({ status: "idle", text: "At nine.", approvals: [{ status: "cancelled" }] });
  expect(reports).toEqual(["finished"]);
});

it("keeps a conversation with an unknown outcome past the retention period", async () => {
  const hang = plainTool(() => new Promise(() => {}), { timeout: 10 });
  const app = createTestApp({ tools: { hang }, config: { retention: "1d" }, model: [call("hang"), "Unsure."] });
  await app.send("Go");
  await app.advance("30d");
  expect((await app.view()).unknownCalls).toHaveLength(1);
});

it("tells a message's sender that its turn failed, though a later one has finished", async () => {
  const api = createApi({ model: [new ModelError("model_auth", "Bad key."), "Fine."] });
  await api.say("c", "One");
  await api.say("c", "Two");
  expect(await api.json("/v1/conversations/c?message=m0")).toMatchObject({
    status: "failed",
    error: { code: "model_auth" },
  });
});

it("refuses messages once a conversation is full, and stops a turn that outgrows it", async () => {
  const config = { limits: { conversationCharacters: 10_000 } };
  const app = createTestApp({ tools: { big: plainTool(() => "x".repeat(4000)) }, config, model: () => call("big") });
  expect(await app.send("Go")).toMatchObject({ error: { code: "conversation_full" } });
  await expect(app.send("More")).rejects.toMatchObject({ code: "too_large" });
});
