import { afterAll, beforeAll, expect, test } from "vitest";
import { startDevServer } from "../support/dev-server.ts";

let server: Awaited<ReturnType<typeof startDevServer>>;
beforeAll(async () => {
  server = await startDevServer({ args: ["--require", "toolround/tools"], env: { AWS_ACCESS_KEY_ID: "" } });
});
afterAll(() => server?.stop());

test("with no key, every request that the offline model suggests works", async () => {
  const { text } = await server.say("help", "Hello");
  expect(text).toContain("not a language model");
  const [sum, time, save, remove] = [...text.matchAll(/^- (.*?)(?: \(.*)?$/gm)].map(([, request]) => request);
  const say = (message) => server.say("tour", message);

  expect((await say(sum)).text).toContain("391");
  expect((await say(time)).text).toContain("Asia/Tokyo");
  expect((await say(save)).text).toContain("disk_tool returned");
  const { status, approvals } = await say(remove);
  expect(status).toBe("waiting");
  expect((await say("Read notes.txt")).text).toMatch(/buy milk/);

  await server.fetch(`/v1/approvals/${approvals[0].id}`, { json: { decision: "approve" } });
  const view = await (await server.fetch("/v1/conversations/tour?wait=60")).json();
  expect(view.text).toContain('"deleted":1');
  expect((await say("Read notes.txt")).text).toContain("disk_tool failed");
});
