import { randomBytes } from "node:crypto";
import type { ServerResponse } from "node:http";
import { serveJson } from "../json-server.ts";
import { type Api, type Failure, type FullReply, type Ledger, Refused, type Reply, type Seen } from "./api.ts";

/** `retryAfter` is in seconds. */
type Answer = Reply | { fail: Failure; retryAfter?: number };
export type Step = Answer | ((seen: Seen) => Answer | Promise<Answer>);

export type StandIn = Awaited<ReturnType<typeof startStandIn>>;

/** A loopback server that holds requests to an API's rules, and answers those that pass from a script. */
export async function startStandIn(api: Api) {
  const signed = new Map<string, unknown>();
  const ledger: Ledger = {
    sign(boundTo) {
      const signature = randomBytes(25).toString("base64");
      signed.set(signature, boundTo ?? null);
      return signature;
    },
    boundTo: (signature) => signed.get(signature),
  };
  const steps: Step[] = [];
  const requests: Seen[] = [];
  /** Why each request that broke a rule was refused. */
  const refusals: string[] = [];
  let otherwise: Step | undefined;
  let calls = 0;

  const fill = (reply: Reply): FullReply => ({
    reasoning: [],
    text: "",
    citations: [],
    stop: "end",
    usage: { input: 10, output: 5, cacheRead: 0, cacheWrite: 0 },
    ...reply,
    calls: (reply.calls ?? []).map(({ name, id = `call_${++calls}`, arguments: input = {} }) => ({
      id,
      name,
      arguments: typeof input === "string" ? input : JSON.stringify(input),
    })),
  });

  const server = await serveJson(async (request, response) => {
    try {
      const seen = { ...request, ...api.read(request, ledger) };
      requests.push(seen);
      const step = steps.shift() ?? otherwise;
      if (!step) throw new Refused("The script has ended.", "invalid");
      const answer = typeof step === "function" ? await step(seen) : step;
      if ("fail" in answer) return refuse(response, api.fail(answer.fail, "Refused by the script."), answer.retryAfter);
      send(response, api.write(fill(answer), seen, ledger), answer.cut, api);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      refusals.push(error.message);
      refuse(response, api.fail(error.failure, error.message));
    }
  });

  return {
    ...server,
    api,
    env: api.env(server.url),
    requests,
    refusals,
    signatures: () => [...signed.keys()],
    /** Queues the answers to the next requests. */
    script: (...next: Step[]) => void steps.push(...next),
    /** Answers whenever the queue is empty. */
    always(step: Step) {
      otherwise = step;
    },
    reset() {
      for (const list of [steps, requests, refusals]) list.length = 0;
      signed.clear();
      otherwise = undefined;
    },
  };
}

function refuse(response: ServerResponse, { status, headers, body }: ReturnType<Api["fail"]>, retryAfter?: number) {
  if (retryAfter !== undefined) response.setHeader("retry-after", retryAfter);
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

function send(
  response: ServerResponse,
  { contentType, chunks }: ReturnType<Api["write"]>,
  cut: Reply["cut"],
  api: Api,
) {
  response.writeHead(200, { "content-type": contentType }).flushHeaders();
  for (const chunk of cut ? chunks.slice(0, Math.floor(chunks.length / 2)) : chunks) response.write(chunk);
  if (cut === "error") response.write(api.streamError);
  if (cut === "drop") response.socket?.end();
  else if (cut !== "stall") response.end();
}
