import { fileUrls, readFileToken } from "../../shared/chat/file-link.ts";
import { streamReply, type Wanted } from "../../shared/chat/reply-stream.ts";
import { transcriptOf } from "../../shared/chat/transcript.ts";
import { assertConversationId } from "../../shared/conversation/admission.ts";
import { isAnswered, statusOf } from "../../shared/conversation/due.ts";
import type { Log } from "../../shared/conversation/log.ts";
import type { ConversationKey } from "../../shared/runtime/identity.ts";
import { Problem } from "../../shared/util/problem.ts";
import { answerAttachment } from "../http/attachment.ts";
import { namedOwner } from "../http/auth.ts";
import type { ApiContext } from "../http/context.ts";
import { forwardHome } from "../http/forward.ts";
import { eventStream } from "../http/sse.ts";
import { isUpload, readChatBody, subjectOf } from "./chat-body.ts";
import { submit } from "./chat-submit.ts";

// The backend of the AI SDK's `useChat`. A chat is the conversation of the same id.

export async function postChat(c: ApiContext): Promise<Response> {
  const body = await readChatBody(c);
  const key = keyOf(c, body.id);
  // An upload stays where it is, because forwarding would hold its bytes twice.
  const forwarded =
    !isUpload(subjectOf(body)) && (await forwardHome(c, key, "/v1/chat", async () => JSON.stringify(body)));
  if (forwarded) return forwarded;
  const log = await c.get("runtime").open(key);
  return stream(c, log, await submit(c, log, body));
}

export const resumeChat = atHome("/stream", async (c, log) => {
  const { agenda, history } = log.conversation;
  const message = [...history.messages.values()].findLast(({ id }) => !isAnswered(agenda, id));
  return message ? stream(c, log, { message }) : c.body(null, 204);
});

/** A chat that has not begun is empty, so that a page can load any id. */
export const loadChat = atHome("", async (c, log) => {
  const runtime = c.get("runtime");
  const messages = await transcriptOf(runtime, log, c.get("caller"), await fileUrls(runtime, log.key));
  const { agenda } = log.conversation;
  return c.json({ id: log.key.id, status: statusOf(agenda), error: agenda.failure?.error, messages });
});

export async function getChatFile(c: ApiContext): Promise<Response> {
  const runtime = c.get("runtime");
  const key = await readFileToken(runtime, c.req.param("token") ?? "");
  if (!key) throw new Problem("not_found", "This link is not valid, or no longer. Reload the chat for a new one.");
  return answerAttachment(c, await runtime.open(key), c.req.param("file") ?? "");
}

function keyOf(c: ApiContext, id: string): ConversationKey {
  assertConversationId(id);
  return { owner: namedOwner(c) ?? c.get("caller").owner, id };
}

function atHome(suffix: string, answer: (c: ApiContext, log: Log) => Promise<Response>) {
  return async (c: ApiContext): Promise<Response> => {
    const key = keyOf(c, c.req.param("id") ?? "");
    return (await forwardHome(c, key, `/v1/chat/${key.id}${suffix}`)) ?? answer(c, await c.get("runtime").open(key));
  };
}

async function stream(c: ApiContext, log: Log, wanted: Wanted): Promise<Response> {
  const runtime = c.get("runtime");
  const reader = { viewer: c.get("caller"), urlOf: await fileUrls(runtime, log.key) };
  async function* write(signal: AbortSignal) {
    for await (const chunks of streamReply(runtime, log, wanted, { ...reader, signal }))
      yield chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("");
    yield "data: [DONE]\n\n";
  }
  return eventStream(c, write, { "x-vercel-ai-ui-message-stream": "v1" });
}
