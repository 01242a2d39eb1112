import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { scriptOf } from "./script.ts";
import { wireOf } from "./wire.ts";

/**
 * All that a contender can reach: the model and Workers KV. They run here, so their CPU is not counted, and the model
 * refuses a request that lacks any earlier message or any of the `tools` that it was told to expect.
 */
export async function startOutside() {
  const kv = new Map();
  const outside = {
    port: 0,
    calls: 0,
    lastRequestBytes: 0,
    kvBytes: 0,
    tools: [],
    faults: [],
    /** Awaited before a request's body is read, which holds the contender at that moment. */
    hold: undefined,
    close: () => server.close().closeAllConnections(),
  };

  const server = createServer({ noDelay: true, keepAliveTimeout: 0 }, async (request, response) => {
    if (outside.hold) await outside.hold(request);
    const body = await buffer(request);
    const { pathname } = new URL(request.url, "http://outside");
    if (request.headers["bench-service"] === "kv") return serveKv(request, pathname, body, response);
    outside.calls++;
    outside.lastRequestBytes = body.length;
    try {
      await serveModel(pathname, body.toString(), response);
    } catch (error) {
      outside.faults.push(error.message);
      response.writeHead(400).end();
    }
  });

  function serveKv({ method, headers }, key, body, response) {
    if (method === "GET")
      return response.writeHead(kv.has(key) ? 200 : 404, kv.get(key)?.headers).end(kv.get(key)?.body);
    const metadata = headers["cf-kv-metadata"];
    if (method === "PUT") kv.set(key, { body, headers: metadata && { "cf-kv-metadata": metadata } });
    else kv.delete(key);
    outside.kvBytes += decodeURIComponent(key).length + body.length;
    response.end();
  }

  async function serveModel(path, body, response) {
    const missing = outside.tools.find((name) => !body.includes(`"${name}"`));
    if (missing) throw new Error(`The model was not offered ${missing}.`);
    const { reply, pieces, pause } = replyTo(body);
    const wire = wireOf(path);
    const streams = body.includes('"stream":true') || /[:-]stream/.test(path);
    if (!streams && pieces.length > 1) throw new Error("The model was not asked to stream.");
    if (!streams) return response.setHeader("content-type", "application/json").end(JSON.stringify(wire.whole(reply)));
    response.setHeader("content-type", wire.streamType ?? "text/event-stream");
    for (const event of wire.events(reply, pieces)) {
      response.write(event);
      if (pause) await sleep(pause);
    }
    response.end();
  }

  await once(server.listen(0, "127.0.0.1"), "listening");
  outside.port = server.address().port;
  return outside;
}

let replies = 0;

function replyTo(body) {
  const id = replies++;
  const [, deltas, pause] = /Say (\d+) words, (\d+) ms apart/.exec(body) ?? [];
  if (deltas) {
    const pieces = Array.from({ length: Number(deltas) }, (_, i) => `w${i} `);
    return { reply: { id, text: pieces.join("") }, pieces, pause: Number(pause) };
  }
  const [, tool, bytes, turn] = /^Please (\w+) for me in (\d+) bytes\. \[question (\d+)\]/.exec(
    body.slice(body.lastIndexOf("Please ")),
  );
  const marks = new Set(body.match(/\[(question|call|result|answer) \d+\]/g));
  const hasResult = marks.has(`[result ${turn}]`);
  const expected = 4 * turn + (hasResult ? 3 : 1);
  if (marks.size !== expected) throw new Error(`The model was sent ${marks.size} of ${expected} messages.`);
  const { call, answer } = scriptOf(Number(turn), { tool, bytes: Number(bytes) });
  return hasResult ? { reply: { id, text: answer }, pieces: [answer] } : { reply: { id, call }, pieces: [] };
}
