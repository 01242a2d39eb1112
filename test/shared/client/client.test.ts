import { setTimeout as sleep } from "node:timers/promises";
import { build } from "esbuild";
import { defineTool } from "toolround";
import { createClient, ToolroundError } from "toolround/client";
import { call } from "toolround/testing";
import { expect, test } from "vitest";
import { ModelError } from "../../../shared/providers/model-error.ts";
import { createApi, repliesShown } from "../../support/api.ts";

const refund = defineTool({
  description: "Refund an order.",
  always: true,
  approval: true,
  execute: () => "Refunded.",
});

/** `network` stands between the client and the app. */
function setUp(model, { network = (forward) => forward(), ...options } = {}) {
  const api = createApi({ model, tools: { refund } });
  const fetch = (url, init) => network(() => api.http.request(url, init), url, init);
  const client = createClient({ url: "http://app/", token: async () => "test-key", fetch, ...options });
  return { ...api, client, chat: client.conversation("c") };
}

/** Ends a response in the middle of the event after its first `count`. */
function cutAfter(count, response) {
  let left = count;
  const cutter = new TransformStream({
    transform(text, controller) {
      for (const event of text.split(/(?<=\n\n)/)) {
        if (event.startsWith("id:") && left-- === 0) {
          controller.enqueue(event.slice(0, -5));
          return controller.terminate();
        }
        controller.enqueue(event);
      }
    },
  });
  const body = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(cutter);
  return new Response(body.pipeThrough(new TextEncoderStream()), response);
}

test("a conversation's life: ask, decide, wait, list and delete", async () => {
  const { client, chat } = setUp([call("refund"), "Done."], { user: "ann" });
  expect((await chat.ask("Refund it")).status).toBe("waiting");
  const [{ id }] = (await client.approvals()).items;
  expect((await client.decide(id, "approve")).status).toBe("approved");
  expect(await chat.wait({ last: 1 })).toMatchObject({
    owner: "user:ann",
    text: "Done.",
    messages: [{ text: "Done." }],
  });
  await expect(client.decide(id, { decision: "deny" })).rejects.toMatchObject({
    code: "already_decided",
    status: 409,
    approval: await client.approval(id),
  });
  expect((await client.conversations({ limit: 5 })).items).toMatchObject([{ id: "c" }]);
  expect((await client.tools({ q: "an order" })).items).toMatchObject([{ name: "refund" }]);
  expect((await client.agents()).items).toMatchObject([{ name: "default" }]);
  await chat.delete();
  await expect(chat.get()).rejects.toBeInstanceOf(ToolroundError);
});

test("the operator cancels, retries and settles for another owner", async () => {
  const { client, app } = setUp([new ModelError("model_rejected", "No."), call("refund")]);
  await app.send("Hi", { user: "ann" });
  const chat = client.conversation("test", { owner: "user:ann" });
  expect(await chat.uiMessages()).toMatchObject([{ role: "user", parts: [{ text: "Hi" }] }]);
  await chat.retry();
  const [{ id, callId }] = (await chat.wait()).approvals;
  expect((await chat.cancel()).approvals).toMatchObject([{ status: "cancelled" }]);
  const reference = `${id.split(".")[0]}.${callId}`;
  await expect(client.settle(reference, { happened: true })).rejects.toMatchObject({ code: "conflict" });
});

test("each of two questions at once gets its own answer, however many polls that takes", async () => {
  const network = (_, url, init) => sleep(1).then(() => t.http.request(url.replace("wait=25", "wait=0"), init));
  const t = setUp(({ entries }) => `Re: ${entries.findLast(({ role }) => role === "user").parts[0].text}`, {
    network,
  });
  expect(await Promise.all([t.chat.ask("a"), t.chat.ask("b")])).toMatchObject([{ text: "Re: a" }, { text: "Re: b" }]);
});

test("files go up and come down", async () => {
  const { chat } = setUp(["Read."]);
  const { messages } = await chat.ask({ text: "a\nb", files: [new File(["ä,1"], "größe.csv", { type: "text/csv" })] });
  expect(messages[0]).toMatchObject({ text: "a\nb", attachments: [{ name: "größe.csv", type: "text/csv" }] });
  expect(await (await chat.download(messages[0].attachments[0].id)).text()).toBe("ä,1");
});

test("a message whose acknowledgement is lost is stored once", async () => {
  const faults = [
    () => Promise.reject(new TypeError("fetch failed")),
    () => new Response("Bad gateway", { status: 502 }),
  ];
  const { chat } = setUp(["Hello."], { network: (forward) => forward().then(faults.shift()) });
  expect((await chat.ask("Hi")).messages).toMatchObject([{ text: "Hi" }, { text: "Hello." }]);
});

test("a cancel is not repeated, since it could stop the next turn; a read is, up to the limit", async () => {
  let tries = 0;
  const { chat } = setUp([], { retries: 2, network: () => Promise.reject(new TypeError(`try ${++tries}`)) });
  await expect(chat.cancel()).rejects.toMatchObject({ code: "unreachable", cause: { message: "try 1" } });
  await expect(chat.get()).rejects.toMatchObject({ cause: { message: "try 4" } });
});

test.each([1, 2, 3])("a stream that is cut after every %i events gives each once", async (count) => {
  const posts = [];
  const network = async (forward, _, { method }) => posts.push(method) && cutAfter(count, await forward());
  const { chat } = setUp([{ text: "Grüß Gott, 👋 may I?", calls: [call("refund")] }], { network });
  const events = await Array.fromAsync(chat.stream("Refund it"));
  expect(repliesShown(events)).toEqual(["Grüß Gott, 👋 may I?"]);
  const types = events.map(({ type }) => type).filter((type) => type !== "text");
  expect(types).toEqual(["turn", "message", "message", "approval", "status"]);
  expect(posts.filter(Boolean)).toEqual(["POST"]);
});

test("events follow a conversation until it settles, is deleted, or the signal aborts", async () => {
  const { chat } = setUp(["One.", "Two."]);
  await chat.send("1");
  const first = await Array.fromAsync(chat.events({ until: "settled" }));
  await chat.send("2");
  expect(repliesShown(await Array.fromAsync(chat.events({ after: first.at(-1).id, until: "settled" })))).toEqual([
    "Two.",
  ]);

  const stop = new AbortController();
  const [aborted, deleted] = [chat.events({ after: "now", signal: stop.signal }), chat.events({ after: "now" })];
  await Promise.all([aborted.next(), deleted.next()]);
  const next = aborted.next();
  stop.abort();
  await expect(next).rejects.toMatchObject({ name: "AbortError" });
  await chat.delete();
  expect((await Array.fromAsync(deleted)).at(-1).type).toBe("deleted");
});

test("a user who is missing does not become the operator", async () => {
  await expect(setUp([], { user: undefined }).client.conversations()).rejects.toMatchObject({ status: 400 });
});

test.each(["李", "ann "])("the user %j, whom a header cannot carry, is refused by name", async (user) => {
  await expect(setUp([], { user }).client.conversations()).rejects.toThrow("`user` must be printable ASCII");
});

test.each(["", "..", "a/../b", "a?owner=x"])("the id %j names no other route", async (id) => {
  await expect(setUp([]).client.conversation(id).get()).rejects.toMatchObject({ code: "invalid_id" });
});

test("a page that is not the API's is named as such", async () => {
  const { chat } = setUp([], { network: () => new Response("<h1>Sign in</h1>") });
  await expect(chat.get()).rejects.toMatchObject({ code: "bad_response" });
  await expect(chat.stream("Hi").next()).rejects.toMatchObject({ code: "bad_response" });
});

test("it bundles for a browser without any of the server", async () => {
  const { metafile } = await build({
    entryPoints: ["shared/client/index.ts"],
    bundle: true,
    write: false,
    metafile: true,
  });
  expect(Object.keys(metafile.inputs).filter((path) => !/shared\/client|eventsource-parser/.test(path))).toEqual([]);
});
