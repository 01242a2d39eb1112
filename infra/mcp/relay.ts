import type { ServerResponse } from "node:http";
import type { JSONRPCMessage, JSONRPCRequest, RequestId } from "@modelcontextprotocol/client";
import { type Launch, stdioTransport } from "./stdio.ts";

/** One program, shared by all callers, so that what it remembers lasts from call to call. */
export interface Relay {
  pass(message: JSONRPCMessage, response: ServerResponse): Promise<void>;
  close(): Promise<void>;
}

/** A caller's request that the program has not answered yet. */
interface Exchange {
  request: JSONRPCRequest;
  response: ServerResponse;
  /** The program's own request that this caller has been given to answer. */
  question?: JSONRPCRequest;
}

export async function startRelay(launch: Launch, onEnd: () => void): Promise<Relay> {
  const { transport, lastWords } = stdioTransport(launch);
  const exchanges = new Map<RequestId, Exchange>();
  const questions: JSONRPCRequest[] = [];
  let lastId = 0;
  let handshake: Promise<JSONRPCMessage> | undefined;
  const greeting = Promise.withResolvers<JSONRPCMessage>();
  let isInitialized = false;
  /** Whether the program ever said anything. */
  const started = Promise.withResolvers<boolean>();
  let hasProbed = false;

  const send = (message: JSONRPCMessage) => transport.send(message).catch(() => {});
  const write = (response: ServerResponse, message: object) => response.write(`data: ${JSON.stringify(message)}\n\n`);

  /** stdio does not say which call a question belongs to, but the calls that do not ask will end. */
  function handOutQuestions() {
    const candidates = [...exchanges.values()].filter(({ question }) => !question);
    if (exchanges.size === 0)
      for (const { id } of questions.splice(0))
        send({ jsonrpc: "2.0", id, error: { code: -32603, message: "No call is running." } });
    if (candidates.length > questions.length) return;
    for (const exchange of candidates) {
      exchange.question = questions.shift();
      if (exchange.question) write(exchange.response, exchange.question);
    }
  }

  function finish(id: RequestId) {
    const exchange = exchanges.get(id);
    exchanges.delete(id);
    exchange?.response.end();
    if (exchange?.question) questions.unshift(exchange.question);
    handOutQuestions();
  }

  transport.onmessage = (message) => {
    started.resolve(true);
    if (!("method" in message)) {
      if (message.id === 0) return greeting.resolve(message);
      const exchange = exchanges.get(message.id ?? "");
      if (exchange) write(exchange.response, { ...message, id: exchange.request.id });
      return finish(message.id ?? "");
    }
    if ("id" in message) {
      if (message.method === "ping") return void send({ jsonrpc: "2.0", id: message.id, result: {} });
      questions.push(message);
      return handOutQuestions();
    }
    const exchange = exchanges.get(message.params?.progressToken as RequestId);
    const progressToken = exchange?.request.params?._meta?.progressToken;
    if (exchange) write(exchange.response, { ...message, params: { ...message.params, progressToken } });
  };
  transport.onclose = () => {
    onEnd();
    started.resolve(false);
    greeting.resolve({ jsonrpc: "2.0", id: 0, error: { code: -32603, message: `its program ended${lastWords()}` } });
    for (const id of exchanges.keys()) finish(id);
  };
  await transport.start();

  /** A 2026-07-28 call has no handshake before it, so a program that cannot start would leave its outcome unknown. */
  async function awaitStart({ params }: JSONRPCRequest): Promise<void> {
    if (!hasProbed) send({ jsonrpc: "2.0", id: "probe", method: "server/discover", params: { _meta: params?._meta } });
    hasProbed = true;
    if (!(await started.promise)) throw new Error(`its program ended${lastWords()}`);
  }

  async function pass(message: JSONRPCMessage, response: ServerResponse): Promise<void> {
    if (!("method" in message && "id" in message)) {
      for (const exchange of exchanges.values())
        if ("id" in message && exchange.question?.id === message.id) exchange.question = undefined;
      // A caller's cancellation names an id that the program does not know. Hanging up cancels instead.
      const isGreeting = "method" in message && message.method === "notifications/initialized";
      if (!("method" in message) || (isGreeting && !isInitialized)) send(message);
      isInitialized ||= isGreeting;
      handOutQuestions();
      return void response.writeHead(202).end();
    }
    if (!handshake && message.method !== "initialize") await awaitStart(message);
    if (response.destroyed) return;
    response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    if (message.method === "initialize") {
      handshake ??= send({ ...message, id: 0 }).then(() => greeting.promise);
      write(response, { ...(await handshake), id: message.id });
      return void response.end();
    }
    // Callers choose their ids and progress tokens without knowing of each other.
    const id = ++lastId;
    exchanges.set(id, { request: message, response });
    response.on("close", () => {
      if (exchanges.has(id)) send({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: id } });
      finish(id);
    });
    await send({
      ...message,
      id,
      params: { ...message.params, _meta: { ...message.params?._meta, progressToken: id } },
    });
  }

  return { pass, close: () => transport.close() };
}
