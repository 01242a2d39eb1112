import { noSuchConversation, waitUntil } from "../../shared/conversation/commands.ts";
import { isAnswered, isSettled } from "../../shared/conversation/due.ts";
import type { Message } from "../../shared/conversation/history.ts";
import type { Log } from "../../shared/conversation/log.ts";
import { viewConversation } from "../../shared/conversation/view.ts";
import type { ApiContext } from "../http/context.ts";
import { numberParameter } from "../http/input.ts";

const longestWait = 300;

/** Read before anything is stored, so that a bad parameter stores nothing. */
export function readingOf(c: ApiContext) {
  return {
    wait: numberParameter(c, "wait", { min: 0, max: Number.MAX_SAFE_INTEGER }),
    last: numberParameter(c, "last", { min: 0, max: Number.MAX_SAFE_INTEGER }),
  };
}

/** The conversation, once it has settled or, with `answering`, once that message's turn has. */
export async function answerConversation(
  c: ApiContext,
  log: Log,
  { wait, last }: ReturnType<typeof readingOf>,
  answering?: Message,
): Promise<Response> {
  const runtime = c.get("runtime");
  const { conversation } = log;
  const isReady = () => (answering ? isAnswered(conversation.agenda, answering.id) : isSettled(conversation.agenda));
  if (wait)
    await waitUntil(runtime, log, isReady, {
      milliseconds: Math.min(wait, longestWait) * 1000,
      signal: c.req.raw.signal,
    });
  if (log.conversation !== conversation || !conversation.agenda.incarnation) throw noSuchConversation();
  const status = answering && !isReady() ? 202 : 200;
  return c.json(await viewConversation(runtime, log, c.get("caller"), { answering, last }), status);
}
