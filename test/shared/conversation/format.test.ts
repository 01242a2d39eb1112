import { readFileSync } from "node:fs";
import { createTestApp, memoryStore } from "toolround/testing";
import { expect, it } from "vitest";
import { expectWellFormed, lastResults } from "../../support/transcript.ts";

const key = { owner: "operator", id: "test" };
const lines = readFileSync(new URL("format-1.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n");
/** The golden log starts with a tombstone, at this position. */
const start = 8;

async function open(commits, model = []) {
  const store = memoryStore();
  for (const [position, data] of [...Array(start).fill("erased"), ...commits].entries())
    await store.log.append(key, { position, data }, undefined);
  await store.log.erase(key, start);
  const app = createTestApp({ store, model });
  // The log's own time, at which its last approval is still open.
  app.clock.now = () => JSON.parse(lines.at(-1))[1];
  return app;
}

it("opens a log of format 1, whole, for clients and for the model", async () => {
  const app = await open(lines);
  const { prompt } = (await app.runtime.open(key)).conversation.history;
  expect(await app.view()).toMatchSnapshot("as clients see it");
  expect({ epoch: prompt.epoch, entries: prompt.entries }).toMatchSnapshot("as the model is sent it");
});

it("carries on a conversation of format 1 from its open approval", async () => {
  const app = await open(lines, ["Understood."]);
  const view = await app.decide((await app.view()).approvals.at(-1), { decision: "deny", reason: "Too late." });
  expect(view).toMatchObject({ status: "idle", text: "Understood." });
  expectWellFormed(app.model.requests[0]);
  expect(lastResults(app.model.requests[0])[0]).toContain("Too late.");
});

it("has every kind of event in its golden log", () => {
  const source = readFileSync(new URL("../../../shared/conversation/events.ts", import.meta.url), "utf8");
  const stored = new Set(lines.flatMap((line) => JSON.parse(line)[2].map(({ type }) => type)));
  expect(stored).toEqual(new Set(source.match(/(?<=type: ")\w+/g)));
});

it("refuses a log of a later format, and says what to do", async () => {
  await expect((await open(["[2,0,[]]"])).view()).rejects.toThrow("format 2. Upgrade Toolround");
});
