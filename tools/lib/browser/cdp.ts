import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

/** Speaks the Chrome DevTools Protocol over an open socket. Without a session, a command goes to the browser. */
export function cdpOver(socket: WebSocket, signal: AbortSignal) {
  const waiting = new Map<number, PromiseWithResolvers<never>>();
  const listeners = new Map<string, (event: never, sessionId: string) => unknown>();
  let lastId = 0;
  let ended: Error | undefined;

  function close() {
    if (ended) return;
    ended = new Error("The connection to the browser has ended.");
    for (const { reject } of waiting.values()) reject(ended);
    socket.close(1000);
  }
  signal.addEventListener("abort", close);
  socket.addEventListener("close", close);
  socket.addEventListener("error", close);

  socket.addEventListener("message", async ({ data }) => {
    const { id, result, error, method, params, sessionId } = JSON.parse(data);
    if (error) waiting.get(id)?.reject(new Error(error.message));
    else waiting.get(id)?.resolve(result as never);
    waiting.delete(id);
    try {
      await listeners.get(method)?.(params as never, sessionId);
    } catch {
      // The frame or the request that the event was about has gone.
    }
  });

  async function send<Method extends keyof Commands>(
    method: Method,
    params?: Commands[Method]["paramsType"][0],
    sessionId?: string,
  ): Promise<Commands[Method]["returnType"]> {
    if (ended) throw ended;
    const reply = Promise.withResolvers<never>();
    waiting.set(++lastId, reply);
    socket.send(JSON.stringify({ id: lastId, method, params, sessionId }));
    return reply.promise;
  }

  /** An event has one listener. */
  const on = <Name extends keyof Events>(
    name: Name,
    listener: (event: Events[Name][0], sessionId: string) => unknown,
  ) => void listeners.set(name, listener);

  return { send, on, close };
}

export type Cdp = ReturnType<typeof cdpOver>;
