import { afterAll, beforeAll, beforeEach, expect, it } from "vitest";
import { checkpoint } from "../scenarios/fixtures.ts";
import { allEventsOf, eventsOf, repliesShown } from "../support/api.ts";
import { startDevServer } from "../support/dev-server.ts";
import { anthropic } from "../support/stand-ins/anthropic.ts";
import { startStandIn } from "../support/stand-ins/stand-in.ts";

const files = {
  "toolround.config.ts": "export default { tools: { autoFilter: false } };",
  "tools/spin.ts": `import { defineTool } from "toolround";
export default defineTool({
  description: "Computes without ever yielding.",
  execute() {
    console.log("spin started");
    for (;;);
  },
});`,
  "tools/tick.ts":
    'import { defineTool } from "toolround";\nexport default defineTool({ description: "Ticks.", execute: () => "tock" });',
};

let model: Awaited<ReturnType<typeof startStandIn>>;
let server: Awaited<ReturnType<typeof startDevServer>>;

beforeAll(async () => {
  model = await startStandIn(anthropic);
  server = await startDevServer({ files, env: model.env });
});
beforeEach(() => model.reset());
afterAll(() => Promise.all([server.stop(), model.close()]));

const post = (id, text, headers = {}) => server.fetch(`/v1/conversations/${id}/messages`, { json: { text }, headers });
const view = async (id) => (await server.fetch(`/v1/conversations/${id}?wait=60`)).json();

it("streams every round of a turn from the conversation's object, and resumes the stream from any event", async () => {
  model.script(
    { text: "Let me see.", calls: [{ name: "tick" }] },
    { text: "Half an answer that breaks", cut: "drop" },
    { text: "It said tock." },
  );
  const events = await allEventsOf(post("stream", "Tick", { accept: "text/event-stream" }));
  expect(repliesShown(events)).toEqual(["Let me see.", "It said tock."]);
  expect(events.map(({ type }) => type)).toContain("retry");
  for (const [i, { id }] of events.entries()) {
    const rest = await allEventsOf(
      server.fetch("/v1/conversations/stream/events?until=settled", { headers: { "last-event-id": id } }),
    );
    expect(repliesShown([...events.slice(0, i + 1), ...rest])).toEqual(["Let me see.", "It said tock."]);
  }
});

it("shows text while the model is still writing, and drops the reply on a cancel", async () => {
  model.script({ text: "A long answer that never comes to its end", cut: "stall" }, { text: "Short." });
  const events = [];
  for await (const event of eventsOf(await post("cancel", "Talk", { accept: "text/event-stream" }))) {
    if (events.push(event) && event.type === "text")
      await server.fetch("/v1/conversations/cancel/cancel", { method: "POST" });
  }
  expect(events.map(({ type }) => type).slice(-3)).toEqual(["reset", "end", "status"]);
  expect((await server.say("cancel", "Again")).messages.map(({ text }) => text)).toEqual(["Talk", "Again", "Short."]);
});

it("finishes turns with no new request after kill -9 during a model call and during a tool, which does not start again", async () => {
  const stuck = checkpoint();
  model.script(() => stuck.pass(), { calls: [{ name: "spin" }] });
  model.always({ text: "Recovered." });
  await post("model", "Hello");
  await stuck.reached;
  await post("tool", "Spin").catch(() => {});
  await server.waitFor(/spin started/);

  await server.restart();
  // Only the model's server is watched, because any request could wake the objects.
  await expect.poll(() => model.requests.length, { timeout: 90_000 }).toBe(4);
  expect(await view("model")).toMatchObject({ status: "idle", text: "Recovered." });
  expect(await view("tool")).toMatchObject({ status: "idle", text: "Recovered.", unknownCalls: [{ tool: "spin" }] });
  expect(server.output().match(/spin started/g)).toHaveLength(1);
  expect(model.refusals).toEqual([]);
});

it("refuses a body past the limit, and erases a conversation", async () => {
  expect((await post("big", "x".repeat(3_000_000))).status).toBe(413);
  model.script({ text: "Noted." });
  await server.say("gone", "A secret");
  expect((await server.fetch("/v1/conversations/gone", { method: "DELETE" })).status).toBe(204);
  expect((await server.fetch("/v1/conversations/gone")).status).toBe(404);
  const { items } = await (await server.fetch("/v1/conversations")).json();
  expect(items.map(({ id }) => id).sort()).toEqual(["cancel", "model", "stream", "tool"]);
});
