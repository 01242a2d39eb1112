import { toBytes } from "../../shared/util/bytes.ts";
import type { ApiContext } from "./context.ts";
import { toProblem } from "./problems.ts";

/** Keeps proxies from closing a quiet stream, and shows when the client has gone. */
const heartbeat = 15_000;
/** A client resumes from its last event, so no invocation has to last. */
const longestStream = 10 * 60_000;

/** Answers with server-sent events. Each piece of text that `produce` gives is one write, made when the client is ready. */
export function eventStream(
  c: ApiContext,
  produce: (signal: AbortSignal) => AsyncIterator<string>,
  headers: Record<string, string> = {},
): Response {
  const stop = new AbortController();
  const abort = () => stop.abort();
  const pieces = produce(stop.signal);
  let timers: ReturnType<typeof setTimeout>[] = [];
  let isClosed = false;

  function close(): void {
    isClosed = true;
    for (const timer of timers) clearTimeout(timer);
    abort();
  }

  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      const ping = () => controller.enqueue(toBytes(":\n\n"));
      timers = [setInterval(ping, heartbeat), setTimeout(abort, longestStream)];
      c.req.raw.signal.addEventListener("abort", abort);
      ping();
    },
    async pull(controller) {
      const next = await pieces.next().catch((error) => void toProblem(error, c));
      // A Durable Object's output gate does not hold back this kind of stream.
      await c.get("runtime").store.log.sync?.();
      if (isClosed) return;
      if (next && !next.done) return controller.enqueue(toBytes(next.value));
      close();
      controller.close();
    },
    cancel: close,
  });
  // `no-transform` and `identity` keep compression, which buffers, off the stream.
  const base = {
    "Content-Type": "text/event-stream",
    "Cache-Control": "no-store, no-transform",
    "Content-Encoding": "identity",
  };
  return c.body(body, 200, { ...base, ...headers });
}
