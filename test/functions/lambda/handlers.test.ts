import { Writable } from "node:stream";
import { afterAll, afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { createLambda } from "../../../functions/lambda.ts";
import { functionUrlEvent, queueEvent, scheduledEvent } from "../../../infra/aws/local/events.ts";
import { invocationContext } from "../../../infra/aws/local/lambda-globals.ts";
import { functionVariables } from "../../../infra/aws/local/services.ts";
import { crewTools } from "../../../shared/crew/tools.ts";
import { appInMemory } from "../../../shared/testing/app-in-memory.ts";
import { call, ScriptedModel } from "../../../shared/testing/scripted-model.ts";
import { startAws } from "../../support/aws-services.ts";
import { serveJson } from "../../support/json-server.ts";

const aws = await startAws();
afterAll(aws.close);

const variables = { ...process.env };
const secrets = { TOOLROUND_API_KEY: "key", TOOLROUND_SECRET: "secret" };
const hour = 3_600_000;

// As in Lambda's runtime, the head is sent with the first write.
vi.stubGlobal("awslambda", {
  streamifyResponse: (handler) => handler,
  HttpResponseStream: { from: (stream, head) => Object.assign(stream, { head }) },
});

beforeEach(async () => {
  await aws.reset();
  for (const level of ["info", "warn", "error"]) vi.spyOn(console, level).mockImplementation(() => {});
});

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, variables);
});

const later = (milliseconds) => vi.setSystemTime(Date.now() + milliseconds);

async function deploy({ script = ["Hello."], tools = {}, config = {}, env = secrets } = {}) {
  const local = Object.entries(functionVariables(aws.client.endpoint, aws.resources, env));
  Object.assign(process.env, Object.fromEntries(local.filter(([, value]) => value)), env);
  const model = new ScriptedModel(script);
  const app = appInMemory({ tools, config: { model: "scripted/model", ...config }, providers: { scripted: model } });
  const handlers = await createLambda(async () => app);
  let delivered = 0;

  async function request(method, url, { json = undefined, form = "", key = "key", time = 60_000 } = {}) {
    const headers = {
      host: "abc.lambda-url.us-east-1.on.aws",
      authorization: `Bearer ${key}`,
      "content-type": form ? "application/x-www-form-urlencoded" : "application/json",
    };
    const chunks = [];
    const stream = new Writable({ write: (chunk, _, done) => done(null, chunks.push(chunk)) });
    const event = functionUrlEvent({ method, url, headers }, Buffer.from(json ? JSON.stringify(json) : form));
    await handlers.http(event, stream, invocationContext(time));
    const text = String(Buffer.concat(chunks));
    return { status: chunks.length > 0 && stream.head.statusCode, text, json: () => JSON.parse(text) };
  }

  const deliver = (bodies, time = 900_000) =>
    handlers.queue(queueEvent(bodies.map((Body, i) => ({ Body, MessageId: `m${i}` }))), invocationContext(time));

  return {
    model,
    request,
    deliver,
    post: (id, text = "Hi") => request("POST", `/v1/conversations/${id}/messages`, { json: { text } }),
    view: async (id) => (await request("GET", `/v1/conversations/${id}`)).json(),
    sweep: (time = 60_000) => handlers.sweep(scheduledEvent(), invocationContext(time)),
    /** Delivers each message that has been sent, until no more come. */
    async drain() {
      const messages = () => aws.calls.filter(({ operation, output }) => operation === "SendMessage" && output);
      while (delivered < messages().length) await deliver([messages()[delivered++].input.MessageBody]);
    },
  };
}

const keyOf = (id) => JSON.stringify({ owner: "operator", id });
const tool = (fields) => ({ description: "A tool.", parameters: {}, execute: () => "ok", ...fields });

describe("the queue handler", () => {
  test("runs one round for each message, and reports only those that failed", async () => {
    const app = await deploy({ script: () => call("step"), tools: { step: tool() } });
    for (const id of ["good", "bad"]) await app.post(id);
    aws.fault = ({ input }) => (JSON.stringify(input).includes("operator/bad") ? "refuse" : undefined);
    const { batchItemFailures } = await app.deliver([keyOf("good"), keyOf("bad"), "not JSON", "{}", keyOf("unknown")]);
    expect(batchItemFailures.map(({ itemIdentifier }) => itemIdentifier)).toEqual(["m1", "m2", "m3"]);
    expect(app.model.requests).toHaveLength(1);
  });

  test("answers once when a message comes five times at once", async () => {
    const app = await deploy();
    await app.post("a");
    expect(await app.deliver(Array(5).fill(keyOf("a")))).toEqual({ batchItemFailures: [] });
    await app.drain();
    expect([(await app.view("a")).text, app.model.requests.length]).toEqual(["Hello.", 1]);
  });

  test("hands a waiting tool the answer that another process recorded", async () => {
    const execute = async (_, { ask }) => (await ask({ message: "Go on?" })).action;
    const worker = await deploy({ script: [call("wait"), "Done."], tools: { wait: tool({ execute }) } });
    const api = await deploy();
    await api.post("a");
    const working = worker.drain();
    await expect.poll(async () => (await api.view("a")).status, { timeout: 60_000 }).toBe("waiting");
    const [{ id }] = (await api.view("a")).approvals;
    await api.request("POST", `/v1/approvals/${id}`, { json: { decision: "approve" } });
    await working;
    expect((await api.view("a")).messages.slice(-2)).toMatchObject([{ text: "accept" }, { text: "Done." }]);
  });

  test("stops a tool that would outlast the invocation, and has no request under way when it returns", async () => {
    const signals = [];
    const execute = (_, { signal }) => new Promise(() => signals.push(signal));
    const app = await deploy({ script: [call("hang"), "Sorry."], tools: { hang: tool({ timeout: "10m", execute }) } });
    await app.post("a");
    // The first invocation has spent time on the model, so it leaves the tool to a fresh one.
    await app.deliver([keyOf("a")], 12_000);
    expect(signals).toEqual([]);
    await app.deliver([keyOf("a")], 12_000);
    expect(signals.map(({ aborted }) => aborted)).toEqual([true]);
    expect(aws.calls.filter(({ output }) => !output)).toEqual([]);
    await app.drain();
    expect(await app.view("a")).toMatchObject({ status: "idle", text: "Sorry." });
  });
});

describe("the sweep", () => {
  test("finishes a turn whose message was lost", async () => {
    const app = await deploy();
    aws.fault = ({ service }) => (service === "sqs" ? "swallow" : undefined);
    expect((await app.post("a")).status).toBe(202);
    aws.fault = () => undefined;
    await app.drain();
    expect((await app.view("a")).status).toBe("running");
    expect(await app.sweep()).toEqual({ woken: 1 });
    await app.drain();
    expect((await app.view("a")).text).toBe("Hello.");
  });

  test("alone carries a crewmate's approval to its approver, and the decision on the page back down", async () => {
    const [links, refunds] = [[], []];
    const refund = tool({ approval: { approvers: ["finance"] }, execute: () => refunds.push("once") });
    const app = await deploy({
      script: [
        call("recruit_robot", { name: "bo" }),
        call("assign_robot", { name: "bo", task: "Refund" }),
        call("refund"),
        "I am through.",
        "Bo is through.",
      ],
      tools: { refund, ...Object.fromEntries(crewTools({}).map((each) => [each.name, each])) },
      config: { publicUrl: "https://shop.test", approvers: { finance: { notify: ({ url }) => links.push(url) } } },
    });
    // Only the sweep's own messages get through.
    const loseMessages = ({ service }) => (service === "sqs" ? "swallow" : undefined);
    async function sweepUntilQuiet() {
      for (let woken = 1; woken > 0; await app.drain()) {
        aws.fault = () => undefined;
        ({ woken } = await app.sweep());
        aws.fault = loseMessages;
      }
    }
    aws.fault = loseMessages;
    await app.post("a");
    await sweepUntilQuiet();
    expect([(await app.view("a")).status, links.length, refunds]).toEqual(["waiting", 1, []]);

    later(72 * hour);
    const page = await app.request("POST", new URL(links[0]).pathname, { form: "decision=approve" });
    expect([page.status, page.text]).toEqual([200, expect.stringContaining("The call was let through.")]);
    await sweepUntilQuiet();
    expect([(await app.view("a")).text, refunds]).toEqual(["Bo is through.", ["once"]]);
    expect(await aws.items("wake")).toEqual([]);
  });

  test.each([
    ["longer", "3d", "not_found"],
    ["removed", undefined, undefined],
  ])("lets a conversation rest once the retention period is %s", async (_, retention, code) => {
    const before = await deploy({ config: { retention: "1d" } });
    await before.post("a");
    await before.drain();
    const app = await deploy({ config: { retention } });
    const pass = async (hours) => {
      later(hours * hour);
      const { woken } = await app.sweep();
      await app.drain();
      return woken;
    };
    expect([await pass(25), await pass(1), (await app.view("a")).text]).toEqual([1, 0, "Hello."]);
    await pass(47);
    expect((await app.view("a")).code).toBe(code);
  });

  test("fails when it could not do its work, so that the alarm is raised", async () => {
    const app = await deploy();
    await app.post("a");
    await expect(app.sweep(0)).rejects.toThrow("ran out of time");
    aws.fault = ({ service }) => (service === "sqs" ? "refuse" : undefined);
    await expect(app.sweep()).rejects.toThrow("met 1 errors");
  });

  test("removes an idle conversation whole after the retention period, but not one with an open approval", async () => {
    const tools = { refund: tool({ approval: { expiresIn: "3d" } }) };
    const app = await deploy({ script: ["Hello.", call("refund"), "It expired."], tools, config: { retention: "1d" } });
    const pass = async (hours) => {
      later(hours * hour);
      await app.sweep();
      await app.drain();
    };
    const attachments = [{ name: "a.txt", type: "text/plain", data: btoa("private") }];
    const json = { text: "private ".repeat(30_000), attachments };
    expect((await app.request("POST", "/v1/conversations/idle/messages", { json })).status).toBe(202);
    await app.drain();
    await app.post("open");
    await app.drain();
    await pass(23);
    expect(await aws.objects()).toHaveLength(2);

    await pass(2);
    expect([(await app.view("idle")).code, (await app.view("open")).status]).toEqual(["not_found", "waiting"]);
    expect(await aws.objects()).toEqual([]);
    expect(JSON.stringify(await aws.items())).not.toMatch(/private|Hello/);
    expect((await aws.items()).filter(({ pk, sk }) => pk.S.startsWith("list#") && sk.S.includes("idle"))).toEqual([]);

    await pass(48);
    expect(await app.view("open")).toMatchObject({ text: "It expired.", approvals: [{ status: "expired" }] });
    await pass(25);
    expect((await app.view("open")).code).toBe("not_found");
    await pass(1);
    await pass(1);
    expect(await aws.items("wake")).toEqual([]);
  });
});

describe("the HTTP handler", () => {
  test("ends a wait and an event stream before the invocation does", async () => {
    const app = await deploy();
    await app.post("a");
    const waited = await app.request("GET", "/v1/conversations/a?wait=300", { time: 5500 });
    expect(waited.json().status).toBe("running");
    expect((await app.request("GET", "/v1/conversations/a/events", { time: 5500 })).status).toBe(200);
  });

  test("sends the head of a response that has no body", async () => {
    const app = await deploy();
    await app.post("a");
    expect(await app.request("HEAD", "/health")).toMatchObject({ status: 200, text: "" });
    expect(await app.request("DELETE", "/v1/conversations/a")).toMatchObject({ status: 204, text: "" });
  });

  test("is closed while its secrets cannot be read, takes up a changed one, and outlasts a failed refresh", async () => {
    let stored: object | undefined;
    const ssm = await serveJson((_, response) => {
      const Parameters = Object.entries(stored ?? {}).map(([name, Value]) => ({ Name: `/app/${name}`, Value }));
      response.writeHead(stored ? 200 : 400).end(JSON.stringify(stored ? { Parameters } : { __type: "AccessDenied" }));
    });
    onTestFinished(ssm.close);
    const app = await deploy({ env: { TOOLROUND_AWS_SECRETS: "/app", AWS_ENDPOINT_URL_SSM: ssm.url } });
    const statusWith = async (key) => (await app.request("GET", "/v1/tools", { key })).status;
    expect((await app.request("GET", "/v1/tools")).json().code).toBe("internal_error");

    stored = { ...secrets, TOOLROUND_TABLE: "another" };
    expect(await statusWith("key")).toBe(200);
    expect(process.env).toMatchObject({ TOOLROUND_SECRET: "secret", TOOLROUND_TABLE: aws.resources.table });

    stored = { ...secrets, TOOLROUND_API_KEY: "new" };
    later(hour);
    expect([await statusWith("key"), await statusWith("new")]).toEqual([401, 200]);
    stored = undefined;
    later(hour);
    expect(await statusWith("new")).toBe(200);
  });
});

test("a notifier's e-mail goes through SES", async () => {
  const email = {
    from: "shop@example.com",
    to: "ann@example.com",
    subject: "Réfund?",
    text: "A link",
    html: "<p>A link",
  };
  const config = {
    publicUrl: "https://shop.example.com",
    approvers: { ann: { notify: (_, { sendEmail }) => sendEmail(email) } },
  };
  const app = await deploy({
    script: [call("refund")],
    tools: { refund: tool({ approval: { approvers: ["ann"] } }) },
    config,
  });
  await app.post("a");
  await app.drain();
  expect(aws.emails).toEqual([email]);
});
