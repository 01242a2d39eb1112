import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startDevServer } from "../support/dev-server.ts";
import { configSource, toolSource } from "../support/project.ts";
import { anthropic } from "../support/stand-ins/anthropic.ts";
import { startStandIn } from "../support/stand-ins/stand-in.ts";

const step = (result) =>
  toolSource(`description: "Takes a step.", parameters: z.object({ pause: z.number() }),
    async execute({ pause }, { progress, signal }) {
      progress("under way");
      await new Promise((resolve) => {
        setTimeout(resolve, pause);
        signal.addEventListener("abort", resolve);
      });
      return "${result}";
    }`);

describe.each(["cloudflare", "aws"])("one project under `dev --platform %s`", (platform) => {
  let server: Awaited<ReturnType<typeof startDevServer>>;
  let model: Awaited<ReturnType<typeof startStandIn>>;

  beforeAll(async () => {
    model = await startStandIn(anthropic);
    const files = {
      "toolround.config.ts": configSource("limits: { roundsPerTurn: 50 }"),
      "tools/step.ts": step("first"),
    };
    server = await startDevServer({ files, env: model.env, args: ["--platform", platform] });
  });
  afterAll(() => Promise.all([server.stop(), model.close()]));

  const stepFor = (pause) => ({ calls: [{ name: "step", arguments: { pause } }] });

  test("finishes a turn of forty slow rounds", async () => {
    model.script(...Array(39).fill(stepFor(100)), { text: "Forty." });
    expect(await server.say("long", "Take many steps.")).toMatchObject({ status: "idle", text: "Forty." });
    expect(model.requests).toHaveLength(40);
  });

  test("streams what a round publishes while that round is still running", async () => {
    model.script(stepFor(50_000));
    const response = await server.fetch("/v1/conversations/live/messages", {
      json: { text: "Step." },
      headers: { accept: "text/event-stream" },
    });
    let text = "";
    for await (const piece of response.body.pipeThrough(new TextDecoderStream())) {
      text += piece;
      if (piece.includes("under way")) await server.fetch("/v1/conversations/live/cancel", { method: "POST" });
    }
    expect(text).toMatch(/event: progress.*"cancelled"/s);
  });

  test("answers 503 while the build is broken, and then runs the new code on the old conversations", async () => {
    const from = server.output().length;
    server.project.write({ "tools/step.ts": "export default {" });
    await expect
      .poll(
        () =>
          server.fetch("/health").then(
            ({ status }) => status,
            () => 0,
          ),
        { timeout: 60_000 },
      )
      .toBe(503);
    server.project.write({ "tools/step.ts": step("second") });
    await server.waitFor(/Reloaded/, from);
    await server.restart();
    model.script(stepFor(0), ({ items }) => ({ text: `${items[0].text} ${items.at(-1).text}` }));
    expect((await server.say("long", "One more.")).text).toBe("Take many steps. second");
  });
});
