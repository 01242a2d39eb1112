import { Client, StreamableHTTPClientTransport, type VersionNegotiationOptions } from "@modelcontextprotocol/client";
import { implementation } from "../implementation.ts";
import type { Endpoint } from "./endpoint.ts";

/** Of one response. An isolate has 128 MB, and holds a message several times over while it is parsed. */
const largestResponse = 16 * 1024 * 1024;
const farewellTime = 2000;

/** Sampling and roots are not offered, so a server can neither spend our tokens nor ask about our files. */
export const createClient = (versionNegotiation?: VersionNegotiationOptions): Client =>
  new Client(implementation, {
    capabilities: { elicitation: { form: {}, url: {} } },
    inputRequired: { autoFulfill: false },
    versionNegotiation,
    logger: {},
  });

export function httpTransport({ url, headers }: Endpoint): StreamableHTTPClientTransport {
  const transport = new StreamableHTTPClientTransport(url, { requestInit: { headers }, fetch: boundedFetch });
  const send = transport.send.bind(transport);
  // Left alone, the SDK waits for its timeout when a request's stream ends without an answer.
  transport.send = (message, options) => {
    if (!("method" in message && "id" in message)) return send(message, options);
    const error = { code: streamEnded, message: "the connection ended before the answer came" };
    const onRequestStreamEnd = () => transport.onmessage?.({ jsonrpc: "2.0", id: message.id, error });
    return send(message, { ...options, onRequestStreamEnd });
  };
  return transport;
}

/** The code of the error that stands in for an answer that never came. */
export const streamEnded = -1_000_001;

async function boundedFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  if (!response.body) return response;
  let size = 0;
  const counting = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > largestResponse) throw new Error(`its answer is larger than ${largestResponse} bytes`);
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counting), response);
}

/**
 * Rejects if nothing listens. Local workerd reports a refused connection and a lost one alike, so only a request that has
 * no effect, sent first, can show that a call never left. Cloudflare and Node tell the two apart by themselves.
 */
export async function knock({ url }: Endpoint, cancel: AbortSignal, timeout: number): Promise<void> {
  const signal = AbortSignal.any([cancel, AbortSignal.timeout(Math.ceil(timeout))]);
  const response = await fetch(url, { method: "OPTIONS", redirect: "manual", signal });
  await response.body?.cancel();
}

/** Ends an older server's session too. Never rejects. */
export async function hangUp(client: Client): Promise<void> {
  const { transport } = client;
  const close = () => client.close().catch(() => {});
  const timer = setTimeout(close, farewellTime);
  if (transport instanceof StreamableHTTPClientTransport) await transport.terminateSession().catch(() => {});
  clearTimeout(timer);
  await close();
}
