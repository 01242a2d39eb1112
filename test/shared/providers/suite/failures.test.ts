import { setTimeout } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { serveJson } from "../../../support/json-server.ts";
import { appWith, png, tool, useStandIns } from "./harness.ts";

const done = { text: "Done." };
const hosts = await useStandIns();

describe.each(hosts)("$name", ({ standIn, start, model, env }) => {
  test("a rate limit is waited out for as long as it asks", async () => {
    standIn.script({ fail: "rate_limit", retryAfter: 90 }, done);
    const app = start();
    await app.post("Go");
    await app.runDue();
    await app.advance("89s");
    expect([standIn.requests.length, (await app.view()).status]).toEqual([1, "running"]);
    await app.advance("2s");
    expect(await app.view()).toMatchObject({ status: "idle", ...done });
  });

  test.each([
    ["rate_limit", "rate_limited", 5],
    ["overloaded", "overloaded", 5],
    ["server", "model_unavailable", 5],
    ["auth", "model_auth", 1],
    ["invalid", "model_rejected", 1],
  ])("a lasting %s failure ends as %s after %i requests, and can be retried", async (fail, code, requests) => {
    standIn.always({ fail });
    const app = start();
    const view = await app.send("Go");
    expect([view.status, view.error.code, standIn.requests.length]).toEqual(["failed", code, requests]);
    const secrets = Object.entries(standIn.env).filter(([name]) => /API_KEY|SECRET/.test(name));
    for (const [, secret] of secrets) expect(JSON.stringify([view, app.logs])).not.toContain(secret);
    standIn.always(done);
    expect(await app.retry()).toMatchObject({ status: "idle", ...done });
  });

  test.each(["drop", "end", "error", "stall"])(
    "a stream cut by %s is retried, with no text or call doubled",
    async (cut) => {
      const pay = tool("paid");
      const reply = { text: "I will pay this now, as you asked me to.", calls: [{ name: "pay" }] };
      const app = start({ tools: { pay } });
      standIn.script({ ...reply, cut }, reply, done);
      await app.post("Go");
      const asked = app.runDue();
      // Bytes that are still on their way are signs of life, so a stall may take more than one silence.
      while (cut === "stall" && !app.logs.some(({ error }) => error)) {
        if (standIn.requests.length === 1) app.clock.set(app.clock.now() + 121_000);
        await setTimeout(10);
      }
      await asked;
      await app.settle();
      const { messages } = await app.view();
      expect(messages.filter(({ role }) => role === "assistant").map(({ text }) => text)).toEqual([
        reply.text,
        done.text,
      ]);
      expect(pay.runs).toHaveLength(1);
    },
  );

  test("a body that breaks off without streaming is retried", async () => {
    standIn.script({ ...done, cut: "drop" }, { ...done, cut: "end" }, done);
    expect(await start({ config: { modelOptions: { stream: false } } }).send("Go")).toMatchObject({
      status: "idle",
      ...done,
    });
  });

  test("a server that is not running is named as the cause, without its address", async () => {
    const gone = await serveJson(() => {});
    await gone.close();
    const { error } = await appWith(model, env(gone.url)).send("Go");
    expect(error.message).toMatch(/^The connection to .* failed: ECONNREFUSED$/);
  });

  test("a cancel ends a request that hangs", async () => {
    const app = start();
    standIn.script(() => app.cancel().then(() => new Promise(() => {})), done);
    expect(await app.send("Go")).toMatchObject({ status: "idle", text: "" });
    expect(await app.send("Again")).toMatchObject(done);
  });

  test("a fallback takes over in the middle of a turn, and the next turn starts with the first model", async () => {
    const fallback = hosts.at(hosts.findIndex((host) => host.model === model) - 1);
    const pay = tool("paid");
    standIn.script(
      { reasoning: [{ text: "Pay." }], calls: [{ name: "pay" }] },
      ...Array(5).fill({ fail: "overloaded" }),
      done,
    );
    fallback.standIn.script({ reasoning: [{ text: "It is paid." }], text: "From the fallback." });
    const app = start({ tools: { pay }, config: { fallbacks: [fallback.model] } });
    expect(await app.send("Go")).toMatchObject({ status: "idle", text: "From the fallback." });
    expect(fallback.sent("result")).toMatchObject([{ text: "paid" }]);
    expect(await app.send("Again")).toMatchObject(done);
    expect(pay.runs).toHaveLength(1);
  });

  test("an answer that does not fit the output schema is corrected", async () => {
    const output = { type: "object", properties: { n: { type: "number", minimum: 1 } }, required: ["n"] };
    standIn.script({ reasoning: [{ text: "Zero?" }], text: '{"n":0}' }, { text: '{"n":1}' });
    expect(await start().send("Count", { output })).toMatchObject({ status: "idle", output: { n: 1 } });
  });
});

test("a long request with a file follows a redirect", async () => {
  const { standIn, model, env, sent } = hosts.find(({ model }) => model.startsWith("anthropic/"));
  const moved = await serveJson(async ({ path, headers, text }, response) => {
    if (path.startsWith("/old")) return response.writeHead(307, { location: path.slice(4) }).end();
    const answer = await fetch(standIn.url + path, { method: "POST", headers, body: text });
    response.setHeader("content-type", answer.headers.get("content-type")).end(await answer.text());
  });
  onTestFinished(moved.close);
  standIn.always(done);
  const files = [{ name: "scan.png", mediaType: "image/png", bytes: png }];
  expect(await appWith(model, env(`${moved.url}/old`)).send("Read. ".repeat(20_000), { files })).toMatchObject(done);
  expect(sent("file")).toHaveLength(1);
});
