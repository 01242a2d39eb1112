import { decide } from "../../shared/approval/decide.ts";
import { parseReference } from "../../shared/approval/reference.ts";
import { findReply, findUserMessage } from "../../shared/chat/ids.ts";
import { fromTheStart, type Wanted } from "../../shared/chat/reply-stream.ts";
import { retry } from "../../shared/conversation/commands.ts";
import { isAnswered } from "../../shared/conversation/due.ts";
import type { Message } from "../../shared/conversation/history.ts";
import type { Log } from "../../shared/conversation/log.ts";
import { sendMessage } from "../../shared/conversation/send.ts";
import { Problem, type ProblemCode } from "../../shared/util/problem.ts";
import type { ApiContext } from "../http/context.ts";
import { type ChatBody, partsOfType, responsesIn, subjectOf, textOfPosted, toChatMessage } from "./chat-body.ts";

/** Stores what is new in a request, and says what to stream back. */
export async function submit(c: ApiContext, log: Log, body: ChatBody): Promise<Wanted> {
  const subject = subjectOf(body);
  const { history } = log.conversation;
  const responses = issuedResponses(log, body);

  if (subject.role === "assistant") {
    const { message = responses.at(-1)?.approval.call.message, sequel = 0 } = findReply(history, subject.id) ?? {};
    if (!message || body.trigger === "regenerate-message")
      throw new Problem("invalid_request", "The last message must be the user's, or answer an approval.");
    await record(c, log, responses, []);
    return { message, onto: { id: subject.id, sequel, steps: partsOfType(subject, "step-start").length } };
  }

  const earlier = findUserMessage(history, subject.id);
  if (earlier) {
    const { text, files = [] } = earlier.sent;
    if (text.trim() !== textOfPosted(subject).trim() || files.length !== partsOfType(subject, "file").length)
      throw unchangeable("A message cannot be edited");
    if (body.trigger === "regenerate-message") await regenerate(c, log, earlier);
    return fromTheStart(earlier);
  }

  const message = toChatMessage(c, body, subject);
  // A question whose form has not been filled in stays open, and must not hold up the rest of the chat.
  await record(c, log, responses, ["invalid_arguments"]);
  return fromTheStart((await sendMessage(c.get("runtime"), log.key, message)).message);
}

const unchangeable = (what: string) =>
  new Problem("conflict", `${what}, because its tools may have run. Reload the chat, and send a new message.`);

/** A page's "Retry" button regenerates, which is right for a turn that failed or whose stream broke. */
async function regenerate(c: ApiContext, log: Log, message: Message): Promise<void> {
  const { agenda } = log.conversation;
  if (agenda.failure?.message === message.id) await retry(c.get("runtime"), log, c.get("caller"));
  else if (isAnswered(agenda, message.id)) throw unchangeable("An answer cannot be regenerated");
}

/**
 * A response is only a yes or a no. The SDK may post it long after the click, and without that click's body, so changed
 * arguments that came in the body could be lost while the yes still counted.
 */
function issuedResponses({ key, conversation }: Log, body: ChatBody) {
  return responsesIn(body).map(({ id, approved, reason }) => {
    const target = parseReference(id);
    const isHere = target?.key.owner === key.owner && target.key.id === key.id;
    const approval = isHere && conversation.history.approvals.get(target.id);
    if (!approval) throw new Problem("not_found", "The history answers an approval that this chat never asked for.");
    return { approval, verdict: { decision: approved ? "approve" : "deny", reason } as const };
  });
}

/** Where a decision comes too late, the stream shows the one that stands. */
async function record(
  c: ApiContext,
  log: Log,
  responses: ReturnType<typeof issuedResponses>,
  tolerated: ProblemCode[],
): Promise<void> {
  const codes: ProblemCode[] = ["already_decided", "approval_expired", ...tolerated];
  for (const { approval, verdict } of responses) {
    if (approval.decision) continue;
    await decide(c.get("runtime"), log, approval, { via: "chat", caller: c.get("caller") }, verdict).catch((error) => {
      if (!(error instanceof Problem && codes.includes(error.code))) throw error;
    });
  }
}
