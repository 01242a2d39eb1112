import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { parseJSONRPCMessage } from "@modelcontextprotocol/client";
import type { Address } from "../../shared/mcp/client/endpoint.ts";
import { matchesSecret, randomId } from "../../shared/util/crypto.ts";
import { messageOf } from "../../shared/util/errors.ts";
import type { ProjectInput } from "../build/project.ts";
import { surroundingsOf } from "./load.ts";
import { type Relay, startRelay } from "./relay.ts";
import type { Server } from "./servers.ts";
import { launchOf } from "./stdio.ts";

// workerd cannot start programs, so it reaches stdio servers through this process, over HTTP on loopback.

interface Program {
  /** Throws if a variable is missing. */
  launch(): ReturnType<typeof launchOf>;
  running?: { launch: string; relay: Promise<Relay> };
}

const authorization = `Bearer ${randomId()}${randomId()}`;
const programs = new Map<string, Program>();
let listening: Promise<number> | undefined;

/** Gives each program's address. A program starts at its first call, and stays across reloads unless its settings change. */
export async function bridge(servers: Server[], project: ProjectInput): Promise<Record<string, Address>> {
  listening ??= listen();
  const port = await listening;
  const addresses = servers.map(({ name, config }) => {
    const path = `/${Buffer.from(name).toString("base64url")}`;
    const launch = () => launchOf(config, surroundingsOf(project));
    programs.set(path, Object.assign(programs.get(path) ?? {}, { launch }));
    return [
      name,
      { url: `http://127.0.0.1:${port}${path}`, headers: { authorization }, args: config.args, env: config.env },
    ];
  });
  return Object.fromEntries(addresses);
}

async function listen(): Promise<number> {
  const server = createServer((request, response) =>
    // 424 tells the caller that the program never saw the message.
    handle(request, response).catch((error) => response.writeHead(424).end(messageOf(error))),
  );
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return (server.address() as AddressInfo).port;
}

async function handle(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
  if (!matchesSecret(request.headers.authorization ?? "", authorization)) return response.writeHead(401).end();
  const program = programs.get(request.url ?? "");
  if (!program) return response.writeHead(404).end();
  if (request.method !== "POST") return response.writeHead(405).end();
  const message = parseJSONRPCMessage(await json(request));
  return (await relayOf(program)).pass(message, response);
}

function relayOf(program: Program): Promise<Relay> {
  const launch = program.launch();
  if (program.running?.launch === JSON.stringify(launch)) return program.running.relay;
  program.running?.relay.then((relay) => relay.close()).catch(() => {});
  const forget = () => {
    if (program.running?.relay === relay) program.running = undefined;
  };
  const relay = startRelay(launch, forget);
  relay.catch(forget);
  program.running = { launch: JSON.stringify(launch), relay };
  return relay;
}
