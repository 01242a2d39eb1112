import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { buffer } from "node:stream/consumers";
import { createMcpHandler, Server, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";

const { resolve } = createRequire(import.meta.url);

/** The reference server, which speaks the older revisions, as a stdio program. */
export const everything = {
  command: process.execPath,
  args: [resolve("@modelcontextprotocol/server-everything/dist/index.js")],
};

/** Serves a function from `Request` to `Response` on a free loopback port. It also gets the socket, to cut it. */
export async function serveFetch(handle) {
  const server = createServer(async (incoming, outgoing) => {
    const { method, headers, socket } = incoming;
    const body = method === "POST" ? await buffer(incoming) : undefined;
    try {
      const response = await handle(
        new Request(`http://${headers.host}${incoming.url}`, { method, headers, body }),
        socket,
      );
      outgoing.writeHead(response.status, Object.fromEntries(response.headers)).flushHeaders();
      for await (const chunk of response.body ?? []) outgoing.write(chunk);
      outgoing.end();
    } catch {
      socket.destroy();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/mcp`,
    close: () => server.close().closeAllConnections(),
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

/**
 * A 2026-07-28 server on the official SDK. Each of `tools`, by name, has a `run(arguments, request, socket)` and any
 * fields of a tool's definition. `requests` has the headers of each message that it was sent.
 */
export async function startModernServer(tools) {
  const requests = [];
  function create(socket) {
    const server = new Server({ name: "modern", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", () => ({
      tools: Object.entries(tools).map(([name, { run: _, ...fields }]) => ({
        name,
        inputSchema: { type: "object" },
        ...fields,
      })),
    }));
    server.setRequestHandler("tools/call", ({ params }, { mcpReq }) =>
      tools[params.name].run(params.arguments, mcpReq, socket),
    );
    return server;
  }
  const served = await serveFetch((request, socket) => {
    if (request.method === "POST") requests.push(Object.fromEntries(request.headers));
    return createMcpHandler(() => create(socket), { legacy: "reject" }).fetch(request);
  });
  return { ...served, requests };
}

/** The reference server over Streamable HTTP, with sessions. Its own launcher would listen beyond loopback. */
export async function startEverything() {
  const reference = await import("@modelcontextprotocol/server-everything/dist/server/index.js");
  const sessions = new Map();
  return serveFetch(async (request) => {
    const known = sessions.get(request.headers.get("mcp-session-id"));
    if (known) return known.handleRequest(request);
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (id) => void sessions.set(id, transport),
    });
    await reference.createServer().server.connect(transport);
    return transport.handleRequest(request);
  });
}

export const saying = (text) => ({ content: [{ type: "text", text }] });
