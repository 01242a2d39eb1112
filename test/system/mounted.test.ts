import { sign } from "@octokit/webhooks-methods";
import { createClient } from "toolround/client";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { repliesShown } from "../support/api.ts";
import { startDevServer } from "../support/dev-server.ts";
import { anthropic } from "../support/stand-ins/anthropic.ts";
import { startStandIn } from "../support/stand-ins/stand-in.ts";
import { UiChat } from "../support/ui-chat.ts";

// A user's own Hono app on workerd, with Toolround under a path and behind the app's cookie.

const files = {
  "toolround.config.ts": `import { defineConfig, webhooks } from "toolround";
export default defineConfig({
  entry: { file: "./worker.ts", path: "/assistant" },
  model: "anthropic/claude-sonnet-5-6",
  webhooks: {
    github: webhooks.github({ secretEnv: "HOOK_SECRET", toMessage: ({ payload }) => ({ conversation: "issue", text: payload.issue.title }) }),
  },
});`,
  "tools/receipt.ts": `import { attachment, defineTool } from "toolround";
export default defineTool({
  description: "Print a receipt.",
  approval: true,
  always: true,
  execute: (_, { caller }) => attachment(new TextEncoder().encode("For " + caller.id), { name: "receipt.txt" }),
});`,
  "worker.ts": `import { Hono } from "hono";
import { getCookie } from "hono/cookie";
import { endUser, operator } from "toolround";
import app from "toolround/app";
import { createWorker } from "toolround/cloudflare";

const { worker, Conversation, UserValues } = createWorker(app, {
  authenticate(c) {
    const id = getCookie(c, "user");
    return id === "boss" ? operator : id && endUser(id);
  },
});
export { Conversation, UserValues };
export default new Hono().route("/assistant", worker).get("/v1/own", (c) => c.text("Mine"));`,
};

let model: Awaited<ReturnType<typeof startStandIn>>;
let server: Awaited<ReturnType<typeof startDevServer>>;
let url: string;

beforeAll(async () => {
  model = await startStandIn(anthropic);
  server = await startDevServer({ files, env: { ...model.env, HOOK_SECRET: "hook-secret" } });
  url = `${server.url}/assistant`;
});

afterAll(() => Promise.all([server?.stop(), model?.close()]));

const clientOf = (user) => createClient({ url, headers: { cookie: `user=${user}` } });

test("the host keeps its routes, and its sign-in replaces the operator's key", async () => {
  expect(await (await fetch(`${server.url}/v1/own`)).text()).toBe("Mine");
  expect(await (await server.fetch("/assistant/v1/conversations")).json()).toMatchObject({ code: "unauthorized" });
  expect((await (await fetch(`${url}/openapi.json`)).json()).servers).toEqual([{ url: "/assistant" }]);
});

test("another site cannot post with the user's cookie", async () => {
  const headers = { cookie: "user=ann", origin: "https://elsewhere.test", "sec-fetch-site": "cross-site" };
  const body = new FormData();
  body.set("text", "Hi");
  expect((await fetch(`${url}/v1/conversations/c/messages`, { method: "POST", headers, body })).status).toBe(403);
});

test("the client streams a turn, whose approval link works without signing in", async () => {
  model.script({ text: "One moment.", calls: [{ name: "receipt" }] }, { text: "Printed." });
  const conversation = clientOf("ann").conversation("c");
  const events = await Array.fromAsync(conversation.stream("A receipt, please"));
  expect(repliesShown(events)).toEqual(["One moment."]);

  const link = events.find(({ type }) => type === "approval").approval.url;
  expect(await (await fetch(link)).text()).toContain("Print a receipt.");
  await fetch(link, { method: "POST", body: new URLSearchParams({ decision: "approve" }) });
  expect((await conversation.wait()).text).toBe("Printed.");
  await expect(clientOf("bob").conversation("c").get()).rejects.toMatchObject({ code: "not_found" });
});

test("useChat uploads, approves, loads a tool's file and reloads", async () => {
  model.script({ calls: [{ name: "receipt" }] }, { text: "Printed." }, { text: "Welcome." });
  const chat = new UiChat({ api: `${url}/v1/chat`, headers: { cookie: "user=ann" } });
  await chat.sendMessage({
    text: "A receipt",
    files: [{ type: "file", mediaType: "text/plain", url: "data:text/plain;base64,SGk=" }],
  });
  await chat.addToolApprovalResponse({ id: chat.partsOf("tool-receipt")[0].approval.id, approved: true });
  await vi.waitFor(() => expect([chat.texts[1], chat.status]).toEqual(["Printed.", "ready"]), 60_000);
  await chat.sendMessage({ text: "Thanks" });
  await chat.resumeStream();

  expect([chat.status, chat.texts[3]]).toEqual(["ready", "Welcome."]);
  expect(await (await fetch(chat.partsOf("file")[1].url)).text()).toBe("For ann");
  expect((await clientOf("ann").conversation("chat").uiMessages()).slice(1)).toEqual(chat.messages.slice(1));
});

test("a webhook is answered while the model is still thinking, and runs once", async () => {
  const thought = Promise.withResolvers();
  model.script(() => thought.promise);
  const body = JSON.stringify({ issue: { title: "It crashes" } });
  const headers = { "x-hub-signature-256": await sign("hook-secret", body) };
  const responses = await Promise.all(
    [1, 2, 3].map(() => fetch(`${url}/v1/webhooks/github`, { method: "POST", body, headers })),
  );
  expect(responses.map(({ status }) => status).sort()).toEqual([200, 200, 202]);
  thought.resolve({ text: "Labelled." });
  const { messages } = await clientOf("boss").conversation("issue", { owner: "webhook:github" }).wait();
  expect(messages).toMatchObject([{ text: "It crashes" }, { text: "Labelled." }]);
});
