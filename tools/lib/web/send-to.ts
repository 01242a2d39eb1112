import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { isIP, type LookupFunction } from "node:net";
import { Readable } from "node:stream";

const BODILESS = [204, 205, 304];

/** Node's `fetch` would look the host up again, and could be given a private address the second time. */
export async function sendTo(
  addresses: string[],
  url: URL,
  {
    body,
    headers,
    ...request
  }: { method?: string; headers?: Record<string, string>; body?: Uint8Array; signal: AbortSignal },
): Promise<Response> {
  const lookup: LookupFunction = (_host, _options, done) =>
    queueMicrotask(() =>
      done(
        null,
        addresses.map((address) => ({ address, family: isIP(address) })),
      ),
    );
  // A shared agent could hand over a connection that other code opened to the same name.
  const options = {
    ...request,
    headers: { ...headers, "accept-encoding": "gzip" },
    lookup,
    autoSelectFamily: true,
    agent: false,
  };
  const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
    (url.protocol === "https:" ? https : http).request(url, options, resolve).on("error", reject).end(body);
  });
  const { statusCode: status = 0, headersDistinct } = incoming;
  const received = new Headers(
    Object.entries(headersDistinct).flatMap(([name, values = []]) =>
      values.map((value): [string, string] => [name, value]),
    ),
  );
  if (BODILESS.includes(status) || request.method === "HEAD") {
    incoming.destroy();
    return new Response(null, { status, headers: received });
  }
  const stream = Readable.toWeb(incoming) as ReadableStream<BufferSource>;
  const plain =
    received.get("content-encoding") === "gzip" ? stream.pipeThrough(new DecompressionStream("gzip")) : stream;
  return new Response(plain, { status, headers: received });
}
