import { createParser } from "eventsource-parser";
import { errorOf, hasType } from "./error.ts";
import type { ApiRequest, Transport } from "./transport.ts";
import type { ConversationEvent } from "./types.ts";

/** The server writes at least every 15 seconds, so a connection that is silent for this long is dead. */
const longestSilence = 50_000;

interface Subscription {
  /** The request that opens the stream, given the last event so far. */
  request(last: ConversationEvent | undefined): ApiRequest;
  isLast(event: ConversationEvent): boolean;
}

/** Gives each event once, over as many connections as it takes. */
export async function* subscribe(transport: Transport, subscription: Subscription): AsyncGenerator<ConversationEvent> {
  let last: ConversationEvent | undefined;
  for (let failures = 0; ; failures++) {
    const request = subscription.request(last);
    const body = await transport.read(
      { ...request, headers: { ...request.headers, Accept: "text/event-stream" } },
      async (response) => {
        if (response.body && hasType(response, "text/event-stream")) return response.body;
        throw await errorOf(response);
      },
    );
    const openedAt = Date.now();
    let cause: unknown;
    try {
      for await (const event of readEvents(body, request.signal)) {
        if (event.id !== last?.id) failures = 0;
        last = event;
        yield event;
        if (event.type === "deleted" || subscription.isLast(event)) return;
      }
    } catch (error) {
      cause = error;
    }
    // A quiet stream that lasted was closed for its age, by the server or a proxy.
    if (Date.now() - openedAt > 10_000) failures = 0;
    await transport.recover(cause, failures, request.signal);
  }
}

async function* readEvents(body: ReadableStream<Uint8Array>, signal?: AbortSignal): AsyncGenerator<ConversationEvent> {
  const ready: ConversationEvent[] = [];
  const parser = createParser({ onEvent: ({ id, data }) => ready.push({ ...JSON.parse(data), id }) });
  const [reader, decoder] = [body.getReader(), new TextDecoder()];
  const close = () => void reader.cancel().catch(() => {});
  signal?.addEventListener("abort", close);
  try {
    while (!signal?.aborted) {
      const watchdog = setTimeout(close, longestSilence);
      const { done, value } = await reader.read().finally(() => clearTimeout(watchdog));
      if (done) return;
      parser.feed(decoder.decode(value, { stream: true }));
      yield* ready.splice(0);
    }
  } finally {
    signal?.removeEventListener("abort", close);
    close();
  }
}
