import { afterAll, beforeAll, expect, it } from "vitest";
import { allEventsOf } from "../support/api.ts";
import { startWorker } from "../support/workerd.ts";

let worker: Awaited<ReturnType<typeof startWorker>>;

beforeAll(async () => {
  const secrets = { TOOLROUND_API_KEY: "k".repeat(32), TOOLROUND_SECRET: "s".repeat(32) };
  worker = await startWorker(`${import.meta.dirname}/cloudflare-worker.ts`, secrets);
});
afterAll(() => worker.stop());

/** As Ada. A body is POSTed. */
const request = (path, body = undefined, headers = {}) =>
  fetch(new URL(path, worker.url), {
    method: body === undefined ? "GET" : "POST",
    body: typeof body === "object" ? JSON.stringify(body) : body,
    headers: {
      authorization: `Bearer ${"k".repeat(32)}`,
      "toolround-user": "ada",
      "content-type": "application/json",
      ...headers,
    },
  });

it("streams no reply that the object's storage goes on to lose", async () => {
  const response = await request(
    "/v1/conversations/lost/messages",
    { text: "doomed" },
    { accept: "text/event-stream" },
  );
  const streamed = (await allEventsOf(response)).flatMap(({ message }) => message ?? []);
  const { messages } = await (await request("/v1/conversations/lost")).json();
  expect(messages).toMatchObject([{ role: "user" }]);
  expect(streamed).toEqual(messages);
});

it("guards an approval that is decided in its conversation's object", async () => {
  const { approvals } = await (await request("/v1/conversations/shop/messages?wait=60", { text: "refund" })).json();
  const path = `/v1/approvals/${approvals[0].id}`;
  const approve = { decision: "approve" };
  const refusals = [
    [401, path, approve, { authorization: "Bearer wrong" }],
    [404, path, undefined, { "toolround-user": "eve" }],
    [404, path, approve, { "toolround-user": "eve" }],
    [404, `${path}0`, approve],
    [404, "/v1/approvals/nonsense", approve],
    [415, path, approve, { "content-type": "text/plain" }],
    [415, path, approve, { "content-type": "multipart/form-data; boundary=a" }],
    [400, path, "{"],
    [400, path, { decision: "maybe" }],
    [400, `${path}?wait=soon`, approve],
    [413, path, { ...approve, reason: "a".repeat(2 ** 21) }],
  ];
  for (const [status, ...sent] of refusals) expect((await request(...sent)).status).toBe(status);
  expect(await (await request(path)).json()).toMatchObject({ status: "pending" });
  expect(await (await request(`${path}?wait=60`, approve)).json()).toMatchObject({ text: "Done." });
  expect((await request(path, approve)).status).toBe(409);
});
