import { Validator as SchemaValidator } from "@cfworker/json-schema";
import { Validator } from "@seriousme/openapi-schema-validator";
import { build } from "esbuild";
import { attachment, defineTool, searchResults, webhooks } from "toolround";
import { call } from "toolround/testing";
import { expect, test } from "vitest";
import { ModelError } from "../../../shared/providers/model-error.ts";
import { allEventsOf, createApi } from "../../support/api.ts";

const operationsOf = ({ paths }) =>
  Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method: method.toUpperCase() })),
  );

test("the document is valid OpenAPI, and needs no credentials", async () => {
  const document = await (await createApi().http.request("/openapi.json")).json();
  const validator = new Validator();
  expect(await validator.validate(document)).toEqual({ valid: true });
  expect(validator.resolveRefs().components.schemas.Conversation.properties.usage.required).toContain("input");
});

test("it has every route and no other, and says which need credentials", async () => {
  const api = createApi();
  const operations = operationsOf(await api.json("/openapi.json"));
  // Middleware takes `next`. A route that takes every method is described by its POST.
  const routes = api.http.routes
    .filter(({ method, handler }) => method !== "ALL" || handler.length < 2)
    .map(({ method, path }) => ({ path, method: method === "ALL" ? "POST" : method }));
  expect(new Set(operations.map(({ method, path }) => `${method} ${path}`))).toEqual(
    new Set(routes.map(({ method, path }) => `${method} ${path.replace(/:(\w+)(\{.*?\})?/g, "{$1}")}`)),
  );
  for (const { method, path, security } of operations) {
    const { status } = await api.http.request(path.replace(/[{}]/g, ""), { method });
    expect([path, status === 401]).toEqual([path, security === undefined]);
  }
});

test("it keeps zod's translations out of the bundle", async () => {
  const options = { bundle: true, write: false, metafile: true, platform: "node" } as const;
  const { metafile } = await build({ ...options, entryPoints: ["functions/routes/openapi/index.ts"] });
  const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
  expect(bundled.filter((path) => path.includes("locales/fr"))).toEqual([]);
});

test("real responses fit it, with no field left out", async () => {
  const tool = (execute, rest = {}) => defineTool({ description: "A tool.", always: true, execute, ...rest });
  const toMessage = () => ({ conversation: "hook", text: "Hi" });
  const script = [
    { reasoning: "Hm.", calls: [call("draw"), call("search"), call("refund")] },
    new ModelError("model_rejected", "No."),
  ];
  const api = createApi({
    model: () => script.shift() ?? "Done.",
    tools: {
      draw: tool(() => attachment(new Uint8Array([1]), { name: "a.png" })),
      search: tool(() => searchResults([{ source: "a", title: "A", text: "…" }])),
      refund: tool(() => "Refunded.", { approval: true }),
    },
    config: { webhooks: { hook: webhooks.custom({ secretEnv: "TOOLROUND_SECRET", verify: () => true, toMessage }) } },
  });
  // Closing the objects makes a field that the document lacks an error.
  const document = JSON.parse(await (await api.fetch("/openapi.json")).text(), (_, value) =>
    value?.type === "object" && value.properties ? { additionalProperties: false, ...value } : value,
  );
  const operations = operationsOf(document);
  const untried = new Set(operations.map(({ operationId }) => operationId));
  const expectFit = (schema, value) =>
    expect(
      new SchemaValidator({ ...schema, components: document.components }, "2020-12").validate(value).errors,
    ).toEqual([]);

  async function request(url, status, { json = undefined, method = json ? "POST" : "GET" } = {}) {
    const { pathname } = new URL(url, "http://app");
    const { operationId, requestBody, responses } = operations.find(
      (other) => other.method === method && new RegExp(`^${other.path.replace(/\{\w+\}/g, "[^/]+")}$`).test(pathname),
    );
    untried.delete(operationId);
    if (json && status < 400) expectFit(requestBody.content["application/json"].schema, json);
    const response = await api.fetch(url, { method, json });
    expect([url, response.status]).toEqual([url, status]);
    const { content } = responses[status] ?? responses[`${String(status)[0]}XX`] ?? responses.default;
    if (status === 204) return expect(content).toBeUndefined();
    const type = response.headers.get("content-type").split(";")[0];
    const { schema } = content[type] ?? content["*/*"];
    if (!type.endsWith("json")) return response;
    const body = await response.json();
    expectFit(schema, body);
    return body;
  }

  const c = "/v1/conversations/c";
  const { approvals, messages } = await request(`${c}/messages?wait=60`, 200, { json: { text: "Go" } });
  const [{ id, url }] = approvals;
  const listings = ["conversations", "approvals", `approvals/${id}`, "tools", "agents"].map((path) => `/v1/${path}`);
  for (const path of ["/health", "/openapi.json", url, ...listings]) await request(path, 200);
  await request(`${c}/attachments/${messages.find(({ attachments }) => attachments).attachments[0].id}`, 200);
  await request(`/v1/approvals/${id}`, 200, { json: { decision: "approve", reason: "Fine" } });
  await request(`/v1/approvals/${id}`, 409, { json: { decision: "deny" } });
  await request(url, 415, { method: "POST" });
  await request(`${c}?wait=60`, 200);
  await request(`${c}/retry?wait=60`, 200, { method: "POST" });
  await request(`${c}/cancel`, 200, { method: "POST" });
  for (const { id: _, ...event } of await allEventsOf(await request(`${c}/events?until=settled`, 200)))
    expectFit({ $ref: "#/components/schemas/Event" }, event);
  await request("/v1/calls/none/outcome", 404, { json: { happened: true } });
  await request("/console", 404);
  await request("/mcp", 404, { json: {} });
  await request("/v1/chat/c/stream", 204);
  const chat = await request("/v1/chat/c", 200);
  await request(chat.messages[1].parts.find(({ type }) => type === "file").url, 200);
  const message = { id: "u", role: "user", parts: [{ type: "text", text: "Hi" }] };
  await (await request("/v1/chat", 200, { json: { id: "c", messages: [message] } })).text();
  await request(`${c}/messages`, 202, { json: { text: "More" } });
  for (const status of [202, 200]) await request("/v1/webhooks/hook", status, { json: {} });
  await request(c, 204, { method: "DELETE" });
  expect([...untried]).toEqual([]);
});
