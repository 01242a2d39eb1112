import { streamHandle } from "@hono/aws-lambda";
import type { Context, Handler } from "aws-lambda";
import { Hono } from "hono/tiny";
import { createApp } from "../app.ts";
import type { Api } from "../http/context.ts";
import { answerProblem } from "../http/problems.ts";
import { timeLeft } from "./deadline.ts";
import type { LoadRuntime } from "./deployment.ts";

/** Serves a function URL whose responses stream. */
export function httpHandler(loadRuntime: LoadRuntime): Handler {
  const app = createApp({ runtime: ({ env }) => env.runtime });
  const entry = new Hono<Api>().onError(answerProblem).all("*", async (c) => {
    // Lambda never says that a client has gone, so only this ends a wait or an event stream before it is cut off.
    const signal = AbortSignal.timeout(timeLeft((c.env as { context: Context }).context));
    const response = await app.fetch(new Request(c.req.raw, { signal }), { runtime: await loadRuntime() });
    return new Response(response.body?.pipeThrough(emptyChunkFirst()), response);
  });
  return streamHandle(entry);
}

/** Lambda sends the status and headers with the first write, which an empty or quiet body would never make. */
const emptyChunkFirst = () => new TransformStream({ start: (controller) => controller.enqueue(new Uint8Array()) });
