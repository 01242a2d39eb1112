import { Hono } from "hono/tiny";
import { assertConversationId } from "../../shared/conversation/admission.ts";
import { cancel, openExisting, remove, retry } from "../../shared/conversation/commands.ts";
import { Cursor } from "../../shared/conversation/cursor.ts";
import { isSettled, statusOf } from "../../shared/conversation/due.ts";
import { messageId } from "../../shared/conversation/feed.ts";
import { type FollowOptions, follow } from "../../shared/conversation/follow.ts";
import type { Message } from "../../shared/conversation/history.ts";
import { listConversations } from "../../shared/conversation/listing.ts";
import type { Log } from "../../shared/conversation/log.ts";
import { sendMessage } from "../../shared/conversation/send.ts";
import { summarize } from "../../shared/conversation/view.ts";
import { isCrewmateId } from "../../shared/crew/member.ts";
import type { ConversationKey } from "../../shared/runtime/identity.ts";
import { Problem } from "../../shared/util/problem.ts";
import { answerAttachment } from "../http/attachment.ts";
import { listedOwner, namedOwner } from "../http/auth.ts";
import type { Api, ApiContext } from "../http/context.ts";
import { forwarding } from "../http/forward.ts";
import { pageParameters } from "../http/input.ts";
import { eventStream } from "../http/sse.ts";
import { answerConversation, readingOf } from "./conversation-answer.ts";
import { readMessage } from "./message-body.ts";

export const conversations = new Hono<Api>()
  .get("/", async (c) => {
    const query = { list: "conversations", owner: listedOwner(c), ...pageParameters(c) } as const;
    return c.json(await listConversations(c.get("runtime"), query, (log) => [summarize(log)]));
  })

  .post("/:id/messages", atHome("/messages"), async (c) => {
    const reading = readingOf(c);
    const { log, message } = await sendMessage(c.get("runtime"), keyOf(c), await readMessage(c));
    if (c.req.header("Accept")?.includes("text/event-stream")) return stream(c, log, { turn: message });
    if (reading.wait !== undefined) return answerConversation(c, log, reading, message);
    const { id, owner } = log.key;
    return c.json({ id, owner, status: statusOf(log.conversation.agenda), messageId: messageId(message.id) }, 202);
  })

  .get("/:id", atHome(""), async (c) => {
    const log = await open(c);
    return answerConversation(c, log, readingOf(c), namedMessage(c, log));
  })

  .get("/:id/events", atHome("/events"), async (c) => {
    const log = await open(c);
    const lastId = c.req.header("Last-Event-ID") || c.req.query("after");
    const from = lastId === "now" ? new Cursor(log.position) : lastId ? Cursor.parse(lastId, log.position) : undefined;
    return stream(c, log, {
      from,
      turn: namedMessage(c, log),
      until: c.req.query("until") === "settled" ? isSettled : undefined,
    });
  })

  .post("/:id/cancel", atHome("/cancel"), async (c) => {
    const [reading, log] = [readingOf(c), await open(c)];
    await cancel(c.get("runtime"), log, c.get("caller"));
    return answerConversation(c, log, reading);
  })

  .post("/:id/retry", atHome("/retry"), async (c) => {
    const [reading, log] = [readingOf(c), await open(c)];
    await retry(c.get("runtime"), log, c.get("caller"));
    return answerConversation(c, log, reading);
  })

  .delete("/:id", atHome(""), async (c) => {
    await remove(c.get("runtime"), await open(c));
    return c.body(null, 204);
  })

  .get("/:id/attachments/:file", async (c) => answerAttachment(c, await open(c), c.req.param("file")));

function keyOf(c: ApiContext): ConversationKey {
  const id = c.req.param("id") ?? "";
  // A crewmate's conversation can be read, but only its lead may change it.
  if (c.req.method !== "GET" || !isCrewmateId(id)) assertConversationId(id);
  return { owner: namedOwner(c) ?? c.get("caller").owner, id };
}

const open = (c: ApiContext) => openExisting(c.get("runtime"), keyOf(c));

/** The message that `?message=` names, whose turn a client goes on waiting for. */
function namedMessage(c: ApiContext, log: Log): Message | undefined {
  const id = c.req.query("message");
  if (id === undefined) return undefined;
  const message = log.conversation.history.messages.get(Number(id.slice(1)));
  if (message && messageId(message.id) === id) return message;
  throw new Problem("not_found", "There is no such message.");
}

function atHome(suffix: string) {
  return forwarding((c) => {
    const key = keyOf(c);
    return { key, path: `/v1/conversations/${key.id}${suffix}` };
  });
}

function stream(c: ApiContext, log: Log, options: Omit<FollowOptions, "viewer" | "signal">): Response {
  return eventStream(c, async function* (signal) {
    for await (const batch of follow(c.get("runtime"), log, { ...options, viewer: c.get("caller"), signal }))
      yield batch
        .map(({ id, event }) => `id: ${id}\nevent: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
        .join("");
  });
}
