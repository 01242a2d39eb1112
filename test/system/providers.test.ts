import { randomBytes } from "node:crypto";
import { LLMock } from "@copilotkit/aimock";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startDevServer } from "../support/dev-server.ts";
import { configSource, toolSource } from "../support/project.ts";
import { anthropic } from "../support/stand-ins/anthropic.ts";
import { apis } from "../support/stand-ins/index.ts";
import { startStandIn } from "../support/stand-ins/stand-in.ts";

const standIns = await Promise.all(apis.map(startStandIn));
const agentFor = ({ model }, stream) => `${model.split("/")[0]}_${stream ? "streamed" : "whole"}`;
const envOf = (pairs) => Object.assign({}, ...pairs.map(([api, url]) => api.env(url)));
const inBothModes = (list) => list.flatMap((api) => [true, false].map((stream) => ({ api, stream })));

const agents = Object.fromEntries(
  inBothModes(apis).map(({ api, stream }) => [agentFor(api, stream), { model: api.model, modelOptions: { stream } }]),
);

afterAll(() => Promise.all(standIns.map((standIn) => standIn.close())));

describe.each(["cloudflare", "aws"])("in the bundle for %s", (platform) => {
  let server: Awaited<ReturnType<typeof startDevServer>>;
  beforeAll(async () => {
    server = await startDevServer({
      args: ["--platform", platform],
      env: envOf(standIns.map(({ api, url }) => [api, url])),
      files: {
        "toolround.config.ts": configSource(`model: "${anthropic.model}", agents: ${JSON.stringify(agents)}`),
        "tools/weather.ts": toolSource(`
        description: "The weather in a city.",
        parameters: z.object({ city: z.string() }),
        execute: ({ city }) => [\`Sunny in \${city}\`, attachment(new TextEncoder().encode("21 °C"), { name: "detail.txt" })],
      `),
      },
    });
  });
  afterAll(() => server?.stop());

  const ask = (api, stream, text = "What is the weather in Zürich?") =>
    server.say(crypto.randomUUID(), { text, agent: agentFor(api, stream) });

  const weatherCall = { name: "weather", arguments: { city: "Zürich" } };

  test.each(inBothModes(apis))("$api.name completes a tool turn (streamed: $stream)", async ({ api, stream }) => {
    const standIn = standIns[apis.indexOf(api)];
    standIn.reset();
    standIn.script({ reasoning: [{ text: "Look it up." }], calls: [weatherCall] }, { text: "Sunny ☀️" });
    const { status, text, error } = await ask(api, stream);
    expect({ status, text, error }).toEqual({ status: "idle", text: "Sunny ☀️" });
    expect(standIn.requests.map((request) => request.stream)).toEqual([stream, stream]);
    expect(standIn.requests[1].items.at(-1).text).toMatch(/Sunny in Zürich.*21 °C/s);
  });

  const long = "Zürich 日本 🙂 ".repeat(6000).trim();

  test.each(apis)("a long request reaches $name whole and with its length", async (api) => {
    const standIn = standIns[apis.indexOf(api)];
    standIn.reset();
    standIn.script({ text: "Read." });
    expect((await ask(api, true, long)).text).toBe("Read.");
    const [{ headers, items }] = standIn.requests;
    expect(items.at(-1).text === long).toBe(true);
    expect(headers["content-type"]).toBe("application/json");
    expect(Number(headers["content-length"])).toBeGreaterThan(Buffer.byteLength(long));
  });

  function withImages(api, files) {
    const body = new FormData();
    body.set("agent", agentFor(api, true));
    for (const bytes of files) body.append("file", new File([bytes], "scan.png", { type: "image/png" }));
    const path = `/v1/conversations/${crypto.randomUUID()}/messages?wait=60`;
    return server.fetch(path, { method: "POST", body }).then((response) => response.json());
  }

  test.each(apis.filter(({ can }) => can.images))("large files reach $name and come back whole", async (api) => {
    const standIn = standIns[apis.indexOf(api)];
    standIn.reset();
    standIn.script({ text: "Seen." });
    const files = [100, 3_100_001, 200].map((size) => randomBytes(size));
    const view = await withImages(api, files);
    expect(view.text).toBe("Seen.");
    const [{ headers, items, text }] = standIn.requests;
    expect(headers).toMatchObject({
      "content-type": "application/json",
      "content-length": `${Buffer.byteLength(text)}`,
    });
    const sent = items.filter(({ type }) => type === "file");
    expect(files.map((bytes, i) => bytes.toString("base64") === sent[i].base64)).toEqual([true, true, true]);
    const download = await server.fetch(
      `/v1/conversations/${view.id}/attachments/${view.messages[0].attachments[1].id}`,
    );
    expect(files[1].equals(await download.bytes())).toBe(true);
  });

  test.each(apis)("a refusal by $name is understood, of a string and of a stream", async (api) => {
    const standIn = standIns[apis.indexOf(api)];
    standIn.reset();
    standIn.always({ fail: "auth" });
    const failed = { status: "failed", error: { code: "model_auth" } };
    expect(await ask(api, true)).toMatchObject(failed);
    if (api.can.images) expect(await withImages(api, [randomBytes(3_100_000)])).toMatchObject(failed);
  });

  describe("against aimock, which others wrote", () => {
    const mock = new LLMock({ host: "127.0.0.1", port: 0 });

    beforeAll(async () => {
      const sawResult = ({ messages }) => JSON.stringify(messages).includes("Sunny in Zürich");
      mock.on({ predicate: sawResult }, { content: "It is sunny." });
      mock.onMessage("weather", { toolCalls: [weatherCall] });
      const url = await mock.start();
      await server.restart({ env: envOf(apis.map((api) => [api, url])) });
    });
    afterAll(() => mock.stop());

    test.each(inBothModes(apis))("$api.name completes a tool turn (streamed: $stream)", async ({ api, stream }) => {
      const { status, text, error } = await ask(api, stream);
      expect({ status, text, error }).toEqual({ status: "idle", text: "It is sunny." });
    });
  });
});
