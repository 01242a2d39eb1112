import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** Serves routes on loopback. A route gives HTML, data or a Response. `seen` lists every request. */
export async function serveRoutes(routes) {
  const seen = [];
  const server = createServer(async (incoming, outgoing) => {
    const url = new URL(incoming.url, `http://${incoming.headers["x-host"] ?? incoming.headers.host}`);
    const request = {
      url,
      query: Object.fromEntries(url.searchParams),
      headers: incoming.headers,
      body: await text(incoming),
    };
    seen.push(request);
    const given = routes[url.pathname]?.(request) ?? new Response("Not found", { status: 404 });
    const page =
      typeof given === "string" && new Response(given, { headers: { "content-type": "text/html; charset=utf-8" } });
    const response = page || (given instanceof Response ? given : Response.json(given));
    outgoing.writeHead(response.status, [...response.headers].flat()).end(Buffer.from(await response.arrayBuffer()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  return { url: `http://127.0.0.1:${port}`, port, seen, close: () => server.close().closeAllConnections() };
}

/**
 * The source of a `network` for a tool's factory. Its resolver is made up, with `private.test` as a private host, and it
 * sends every request to the stand-in, whatever the host.
 */
export const networkSource = (standIn) => `const network = {
  resolve: async (host) => [host === "private.test" ? "10.0.0.1" : "93.184.215.14"],
  send: (url, request) =>
    fetch("${standIn}" + url.pathname + url.search, { ...request, headers: { ...request.headers, "x-host": url.host }, redirect: "manual" }),
};`;
