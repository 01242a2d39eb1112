import { createParser } from "eventsource-parser";
import { onTestFinished } from "vitest";
import { createApp } from "../../functions/app.ts";
import { createTestApp } from "../../shared/testing/index.ts";

/**
 * The HTTP API over a test app, in this process. Rounds run by themselves when they fall due on the fake clock, unless
 * `paused`. Call it inside a test.
 */
export function createApi({ paused = false, ...options } = {}) {
  const app = createTestApp(options);
  const http = createApp({ runtime: () => app.runtime });
  const timer = setInterval(() => paused || app.runDue(), 2);
  onTestFinished(() => clearInterval(timer));

  /** Fetches a path or URL as the operator, unless `headers` says otherwise. `json` is POSTed. */
  const fetch = async (path, { json = undefined, headers = {}, ...init } = {}) =>
    http.request(path, {
      ...(json !== undefined && { method: "POST", body: JSON.stringify(json) }),
      ...init,
      headers: {
        authorization: "Bearer test-key",
        ...(json !== undefined && { "content-type": "application/json" }),
        ...headers,
      },
    });

  return {
    app,
    http,
    fetch,
    json: async (path, init = {}) => (await fetch(path, init)).json(),
    /** Sends a text or a whole message, and gives the conversation once its turn has ended or paused. */
    async say(id, message, headers = {}) {
      const json = typeof message === "string" ? { text: message } : message;
      return (await fetch(`/v1/conversations/${id}/messages?wait=60`, { json, headers })).json();
    },
  };
}

/** The events of a stream, each with its `id`. */
export async function* eventsOf(response) {
  const ready = [];
  const parser = createParser({ onEvent: ({ id, data }) => ready.push({ ...JSON.parse(data), id }) });
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    parser.feed(text);
    yield* ready.splice(0);
  }
}

export const allEventsOf = async (response) => Array.fromAsync(eventsOf(await response));

/** The replies that a client has on screen after these events. */
export function repliesShown(events) {
  const replies = [""];
  for (const event of events) {
    if (event.type === "text") replies.push(replies.pop() + event.text);
    if (event.type === "reset") replies.splice(-1, 1, "");
    if (event.type === "message" && event.message.role === "assistant") replies.push("");
  }
  return replies.filter(Boolean);
}
