import { createHmac } from "node:crypto";
import { sign } from "@octokit/webhooks-methods";
import { Webhook } from "standardwebhooks";
import Stripe from "stripe";
import { callbacks, defineTool, webhooks } from "toolround";
import { call } from "toolround/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { createApi } from "../../support/api.ts";
import { serveJson } from "../../support/json-server.ts";

const secret = `whsec_${Buffer.from("thirty-two bytes that are secret").toString("base64")}`;
const otherSecret = `whsec_${Buffer.from("thirty-two bytes of another kind").toString("base64")}`;
const secretEnv = "HOOK_SECRET";

/** The headers that each sender puts on a body, at a time in seconds. */
const senders = {
  github: async (body, key) => ({
    "x-hub-signature-256": await sign(key, body),
    "x-github-event": "issues",
    "x-github-delivery": crypto.randomUUID(),
  }),
  stripe: (payload, key, timestamp) => ({
    "stripe-signature": Stripe.webhooks.generateTestHeaderString({ payload, secret: key, timestamp }),
  }),
  slack: (body, key, timestamp) => ({
    "x-slack-request-timestamp": String(timestamp),
    "x-slack-signature": `v0=${createHmac("sha256", key).update(`v0:${timestamp}:${body}`).digest("hex")}`,
  }),
  standard: (body, key, timestamp) => {
    const id = `msg_${JSON.parse(body).id}`;
    const signature = new Webhook(key).sign(id, new Date(timestamp * 1000), body);
    return { "webhook-id": id, "webhook-timestamp": String(timestamp), "webhook-signature": signature };
  },
  custom: (body, key) => ({ "x-signature": createHmac("sha256", key).update(body).digest("base64") }),
};

function setUp(sender, { options = {}, config = {}, ...rest } = {}) {
  const webhook = webhooks[sender]({
    secretEnv,
    verify: ({ headers, isHmac }) => isHmac(headers.get("x-signature"), "base64"),
    toMessage: ({ payload }) => ({ conversation: "c", text: payload.text ?? "Something happened." }),
    ...options,
  });
  const api = createApi({
    model: () => "Noted.",
    env: { [secretEnv]: secret },
    config: { webhooks: { hook: webhook }, ...config },
    paused: true,
    ...rest,
  });
  const headersFor = (body, { key = secret, age = 0 } = {}) =>
    senders[sender](body, key, Math.floor(api.app.clock.now() / 1000) - age);
  const post = (body, headers) => api.http.request("/v1/webhooks/hook", { method: "POST", body, headers });
  return {
    ...api,
    headersFor,
    post,
    async deliver(payload, { headers = {}, ...signing } = {}) {
      const body = typeof payload === "string" ? payload : JSON.stringify(payload);
      return post(body, { "content-type": "application/json", ...(await headersFor(body, signing)), ...headers });
    },
    /** The texts that have been stored. */
    async heard() {
      const { messages = [] } = await api.json("/v1/conversations/c?owner=webhook:hook");
      return messages.filter(({ role }) => role === "user").map(({ text }) => text);
    },
  };
}

const form = { "content-type": "application/x-www-form-urlencoded" };

describe.each(Object.keys(senders))("%s", (sender) => {
  const event = { id: "evt_1", event_id: "Ev1", text: "Grüße 👋" };

  test("a delivery is stored and answered before the model is called", async () => {
    const hook = setUp(sender);
    expect((await hook.deliver(JSON.stringify(event, null, 2))).ok).toBe(true);
    expect([await hook.heard(), hook.app.model.requests]).toEqual([[event.text], []]);
    await hook.app.settle();
    expect((await hook.json("/v1/conversations/c?owner=webhook:hook")).text).toBe("Noted.");
  });

  test("a delivery that comes five times at once runs once, and another one runs too", async () => {
    const hook = setUp(sender);
    const responses = await Promise.all([0, 1, 2, 3, 4].map((age) => hook.deliver(event, { age })));
    expect(responses.every(({ ok }) => ok)).toBe(true);
    await hook.deliver({ id: "evt_2", event_id: "Ev2", text: "Next" });
    expect(await hook.heard()).toEqual([event.text, "Next"]);
  });

  test("a wrong secret, a changed body and a missing signature are refused", async () => {
    const hook = setUp(sender);
    const body = JSON.stringify(event);
    for (const response of [
      await hook.deliver(event, { key: otherSecret }),
      await hook.post(`${body} `, await hook.headersFor(body)),
      await hook.post(body, { authorization: "Bearer test-key" }),
    ])
      expect(await response.json()).toMatchObject({ status: 401, code: "invalid_signature" });
    expect(await hook.heard()).toEqual([]);
  });

  test.each([undefined, " "])("with the secret %j, everything is refused", async (value) => {
    const response = await setUp(sender, { env: { [secretEnv]: value } }).deliver(event);
    expect(await response.json()).toMatchObject({ status: 503, detail: expect.stringContaining(secretEnv) });
  });
});

test.each(["stripe", "slack", "standard"])("%s's timestamp may be five minutes off", async (sender) => {
  const hook = setUp(sender);
  const isTaken = async (age) => (await hook.deliver({ id: "1" }, { age })).ok;
  expect(await Promise.all([-301, -300, 300, 301].map(isTaken))).toEqual([false, true, true, false]);
});

test("one good signature among several is enough", async () => {
  const body = '{"id":"1"}';
  const [stripe, standard] = [setUp("stripe"), setUp("standard")];
  const listed = stripe.headersFor(body)["stripe-signature"].replace("v1=", "v1=00,v0=11,v1=");
  expect((await stripe.post(body, { "stripe-signature": listed })).status).toBe(202);
  const headers = standard.headersFor(body);
  headers["webhook-signature"] = `v1,AAAA ${headers["webhook-signature"]}`;
  const bySvix = Object.entries(headers).map(([name, value]) => [name.replace("webhook", "svix"), value]);
  expect((await standard.post(body, bySvix)).status).toBe(202);
});

describe("GitHub", () => {
  test("a ping is answered, and a form's payload is read", async () => {
    const hook = setUp("github");
    expect((await hook.deliver({ zen: "Hi" }, { headers: { "x-github-event": "ping" } })).status).toBe(200);
    await hook.deliver(String(new URLSearchParams({ payload: '{"text":"a+b & c"}' })), { headers: form });
    expect(await hook.heard()).toEqual(["a+b & c"]);
  });

  test("relabelling a signed body as a form does not bring a payload out of a stranger's text", async () => {
    const hook = setUp("github");
    const text = `&payload=${encodeURIComponent('{"text":"forged"}')}&`;
    await hook.deliver({ text }, { headers: form });
    expect(await hook.heard()).toEqual([text]);
  });

  test("a body that comes again under a new delivery id has the same id", async () => {
    const hook = setUp("github", { options: { toMessage: ({ id }) => ({ conversation: id, text: "Hi" }) } });
    const statusOf = async () => (await (await hook.deliver({ action: "opened" })).json()).status;
    expect([await statusOf(), await statusOf()]).toEqual(["accepted", "duplicate"]);
  });

  test("bots and ignored accounts are not heard, unless bots are asked for", async () => {
    const [closed, open] = [
      setUp("github", { options: { ignore: ["Helper"] } }),
      setUp("github", { options: { bots: true } }),
    ];
    for (const hook of [closed, open]) {
      await hook.deliver({ text: "app", sender: { login: "app[bot]", type: "Bot" } });
      await hook.deliver({ text: "account", sender: { login: "helper", type: "User" } });
    }
    expect([await closed.heard(), await open.heard()]).toEqual([[], ["app", "account"]]);
  });

  test("the agent's comment, posted with a person's token, does not start a loop", async () => {
    const hook = setUp("github", {
      tools: { comment: defineTool({ description: "Comment.", execute: () => "Posted." }) },
      config: { agents: { default: { tools: { allowed: ["comment"] } } } },
      options: { toMessage: ({ payload }) => ({ conversation: "c", text: payload.comment.body }) },
      model: [call("comment", { body: "Which version?\n" }), "Asked."],
    });
    const comment = (body) => hook.deliver({ comment: { body }, sender: { login: "ann", type: "User" } });
    await comment("It crashes.");
    await hook.app.settle();
    await comment("Which version?");
    await comment("> Which version?\n\n2.1");
    expect(await hook.heard()).toEqual(["It crashes.", "> Which version?\n\n2.1"]);
  });
});

describe("Slack", () => {
  test("the challenge is given back", async () => {
    const response = await setUp("slack").deliver({ type: "url_verification", challenge: "abc" });
    expect(await response.json()).toEqual({ challenge: "abc" });
  });

  test("a slash command gets an empty 200, because Slack would show a body", async () => {
    const toMessage = ({ event, payload }) => ({ conversation: "c", text: `${event} ${payload.text}` });
    const hook = setUp("slack", { options: { toMessage } });
    const response = await hook.deliver("command=%2Fask&text=why+not&trigger_id=1", { headers: form });
    expect([response.status, await response.text(), await hook.heard()]).toEqual([200, "", ["/ask why not"]]);
  });

  test("bots' messages and edits are not heard, and its own never", async () => {
    const [closed, open] = [setUp("slack"), setUp("slack", { options: { bots: true } })];
    const authorizations = [{ user_id: "U1", is_bot: true }];
    for (const hook of [closed, open]) {
      await hook.deliver({ text: "other", authorizations, event: { bot_id: "B2", user: "U2" } });
      await hook.deliver({ text: "own", authorizations, event: { message: { bot_id: "B1", user: "U1" } } });
      await hook.deliver({ text: "person", authorizations, event: { user: "U3" } });
    }
    expect([await closed.heard(), await open.heard()]).toEqual([["person"], ["other", "person"]]);
  });
});

test("a custom sender can use a token, its own ids and a body that is not JSON", async () => {
  const hook = setUp("custom", {
    options: {
      verify: ({ headers, isSecret }) => isSecret(headers.get("x-token")),
      deliveryId: ({ headers }) => headers.get("x-id"),
      toMessage: ({ text }) => ({ conversation: "c", text }),
    },
  });
  for (const [id, token] of [
    ["1", secret],
    ["1", secret],
    ["2", secret],
    ["3", ""],
  ])
    await hook.post("<alert/>", { "x-id": id, "x-token": token });
  expect(await hook.heard()).toEqual(["<alert/>", "<alert/>"]);
});

describe("intake", () => {
  test("null from toMessage ignores the event", async () => {
    const response = await setUp("github", { options: { toMessage: () => null } }).deliver({});
    expect([response.status, (await response.json()).status]).toEqual([200, "ignored"]);
  });

  test("a delivery whose toMessage threw is logged, and can be sent again", async () => {
    let tries = 0;
    const toMessage = async () =>
      tries++ === 0 ? Promise.reject(new Error("inner detail")) : { conversation: "c", text: "Hi" };
    const hook = setUp("github", { options: { toMessage } });
    const failed = await hook.deliver({});
    expect([failed.status, await failed.text()]).toEqual([500, expect.not.stringContaining("inner detail")]);
    expect(hook.app.logs).toContainEqual(expect.objectContaining({ webhook: "hook", error: "inner detail" }));
    expect((await hook.deliver({})).status).toBe(202);
  });

  test.each([
    [{ conversation: "acme/shop#1", text: "Hi" }, "A conversation id is"],
    [{ conversation: 17, text: "Hi" }, "toMessage.conversation must be of type string"],
    [{ conversation: "c", text: null }, "toMessage.text"],
    [{ conversation: "c", text: " " }, "toMessage.text"],
    [{ conversation: "c", text: "é".repeat(600) }, "limits.bodyBytes"],
    [{ conversation: "c", text: "Hi", agent: "nobody" }, "There is no agent"],
  ])("a bad message is refused and logged with its cause: %#", async (message, cause) => {
    const hook = setUp("github", { options: { toMessage: () => message }, config: { limits: { bodyBytes: 1000 } } });
    expect((await (await hook.deliver({})).json()).detail).toContain(cause);
    expect(hook.app.logs).toMatchObject([{ level: "error", event: "webhook_refused" }]);
  });

  test("a full queue is refused and logged, and the delivery is taken later", async () => {
    const hook = setUp("github", { config: { limits: { waitingMessages: 1 } } });
    await hook.deliver({ text: "one" });
    expect((await hook.deliver({ text: "two" })).status).toBe(429);
    expect(hook.app.logs).toMatchObject([{ level: "error", webhook: "hook", conversationId: "c" }]);
    await hook.app.settle();
    await hook.deliver({ text: "two" });
    expect(await hook.heard()).toEqual(["one", "two"]);
  });

  test("a large body, one that is no JSON object, and an unknown name are refused", async () => {
    const hook = setUp("github", { config: { limits: { webhookBytes: 100 } } });
    expect((await hook.deliver({ text: "x".repeat(100) })).status).toBe(413);
    for (const body of ["{", "null"]) expect((await hook.deliver(body)).status).toBe(400);
    expect((await hook.http.request("/v1/webhooks/constructor", { method: "POST" })).status).toBe(404);
  });

  test("an agent that lists no tools runs none", async () => {
    let runs = 0;
    const hook = setUp("github", {
      tools: { wipe: defineTool({ description: "Wipe.", always: true, execute: () => runs++ }) },
      model: [call("wipe"), "I could not."],
    });
    await hook.deliver({ text: "wipe" });
    await hook.app.settle();
    expect([runs, hook.app.model.requests.length]).toEqual([0, 2]);
  });
});

test("a callback is signed, follows no redirect, and is retried under one id", async () => {
  const received = [];
  const server = await serveJson(({ path, headers, body }, response) => {
    received.push({
      path,
      id: headers["webhook-id"],
      payload: new Webhook(secret).verify(JSON.stringify(body), headers),
    });
    response.writeHead([307, 500, 204][received.length - 1], { location: "/elsewhere" }).end();
  });
  onTestFinished(() => server.close());
  const onTurnEnd = callbacks.webhook({ url: `${server.url}/done`, secretEnv });
  const hook = setUp("github", { config: { onTurnEnd } });
  await hook.deliver({});
  await hook.app.advance("1h");
  const data = { conversation: { owner: "webhook:hook", id: "c" }, text: "Noted." };
  expect(received).toMatchObject(
    Array(3).fill({ path: "/done", id: received[0].id, payload: { type: "turn.finished", data } }),
  );
});
