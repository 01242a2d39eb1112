import * as z from "zod/mini";
import { assertConversationId } from "../../shared/conversation/admission.ts";
import { sendMessage } from "../../shared/conversation/send.ts";
import type { Runtime } from "../../shared/runtime/runtime.ts";
import { toBytes } from "../../shared/util/bytes.ts";
import { messageOf } from "../../shared/util/errors.ts";
import { own } from "../../shared/util/json.ts";
import { Problem } from "../../shared/util/problem.ts";
import { isEcho } from "../../shared/webhooks/echo.ts";
import type { Receipt } from "../../shared/webhooks/webhook.ts";
import type { ApiContext } from "../http/context.ts";
import { check, readBytes } from "../http/input.ts";

const mapped = z.object({
  toMessage: z.object({
    conversation: z.string(),
    text: z.string().check(z.trim(), z.minLength(1)),
    agent: z.optional(z.string()),
  }),
});

type Outcome = { status: "accepted" | "duplicate"; conversation: string } | { status: "ignored"; reason: string };

/** Answers as soon as the message is stored, long before a model has seen it. */
export async function receiveWebhook(c: ApiContext): Promise<Response> {
  const runtime = c.get("runtime");
  const { settings, env, clock } = runtime;
  const name = c.req.param("name") ?? "";
  const webhook = own(settings.webhooks, name);
  if (!webhook) throw new Problem("not_found", "There is no such webhook.");

  let receipt: Receipt | undefined;
  try {
    const body = await readBytes(c, settings.limits.webhookBytes, "webhookBytes");
    receipt = await webhook.receive({ body, headers: c.req.raw.headers, env, now: clock.now() });
    if ("answer" in receipt) return c.body(JSON.stringify(receipt.answer), 200, { "Content-Type": "application/json" });
    const outcome: Outcome =
      "ignored" in receipt ? { status: "ignored", reason: receipt.ignored } : await store(runtime, name, receipt);
    return webhook.quiet ? c.body(null, 200) : c.json(outcome, outcome.status === "accepted" ? 202 : 200);
  } catch (error) {
    // Some senders never try again, so the operator must be able to see what to redeliver.
    const conversation =
      receipt && "message" in receipt ? String(receipt.message.conversation).slice(0, 200) : undefined;
    const level = error instanceof Problem && !receipt && error.status < 500 ? "warn" : "error";
    runtime.log({
      level,
      event: "webhook_refused",
      webhook: name,
      conversationId: conversation,
      error: messageOf(error),
    });
    throw error;
  }
}

async function store(
  runtime: Runtime,
  name: string,
  { deliveryId, message, said }: Extract<Receipt, { message: object }>,
): Promise<Outcome> {
  const { conversation, text, agent } = check(mapped, { toMessage: message }).toMessage;
  const { bodyBytes } = runtime.settings.limits;
  if (text.length > bodyBytes || toBytes(text).length > bodyBytes)
    throw new Problem("too_large", `toMessage gave a text of more than ${bodyBytes} bytes (limits.bodyBytes).`);
  assertConversationId(conversation);

  const caller = { kind: "webhook", id: name, owner: `webhook:${name}` } as const;
  const key = { owner: caller.owner, id: conversation };
  if (said && isEcho((await runtime.open(key)).conversation.history, said, runtime.clock.now()))
    return { status: "ignored", reason: "It repeats what the agent has just written." };
  const { duplicate } = await sendMessage(runtime, key, { text: text.toWellFormed(), agent, caller, key: deliveryId });
  return { status: duplicate ? "duplicate" : "accepted", conversation };
}
