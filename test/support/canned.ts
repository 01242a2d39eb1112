import { onTestFinished } from "vitest";
import { replay } from "./replay.ts";
import { sse } from "./stand-ins/api.ts";

/** A server for one test, which gives each response in turn. An array is a stream of events. */
export async function canned(...responses: ({ status: number; body: unknown } | object | object[])[]) {
  const server = await replay(responses.map((response) => ({ request: undefined, response: written(response) })));
  onTestFinished(server.close);
  return server;
}

function written(response) {
  if (Array.isArray(response)) {
    return { status: 200, contentType: "text/event-stream", body: response.map((event) => sse(event)).join("") };
  }
  const { status, body } = "body" in response ? response : { status: 200, body: response };
  return { status, contentType: "application/json", body: typeof body === "string" ? body : JSON.stringify(body) };
}
