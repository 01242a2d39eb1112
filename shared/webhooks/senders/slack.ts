import { toHex } from "../../util/bytes.ts";
import { hmacSha256, matchesSecret } from "../../util/crypto.ts";
import { digestOf, type Open, parsePayload } from "../payload.ts";
import { defineWebhook, type WebhookOptions } from "../sender.ts";
import { assertFresh, prefixed, requiredHeader } from "../signature.ts";
import type { Webhook } from "../webhook.ts";

interface SlackEvent extends Open {
  type: string;
  subtype?: string;
  user?: string;
  bot_id?: string;
  channel?: string;
  text?: string;
  ts?: string;
  thread_ts?: string;
  /** What an edit or a deletion is about. */
  message?: SlackEvent;
  previous_message?: SlackEvent;
}

/** An event, a slash command or an interaction. */
export interface SlackPayload extends Open {
  type?: string;
  challenge?: string;
  event_id?: string;
  event?: SlackEvent;
  authorizations?: { user_id: string; is_bot: boolean }[];
  command?: string;
  text?: string;
  channel_id?: string;
}

export interface SlackOptions<Payload> extends WebhookOptions<{ id: string; event: string; payload: Payload }> {
  /** Also hears other apps. The app's own bot user is never heard. */
  bots?: boolean;
}

export function slack<Payload = SlackPayload>(options: SlackOptions<Payload>): Webhook {
  return defineWebhook(options, {
    quiet: true,

    async verify({ headers, body, now }, secret) {
      const timestamp = requiredHeader(headers, "X-Slack-Request-Timestamp");
      assertFresh(timestamp, now);
      const signature = toHex(await hmacSha256(secret, prefixed(`v0:${timestamp}:`, body)));
      return matchesSecret(requiredHeader(headers, "X-Slack-Signature"), `v0=${signature}`);
    },

    async read(request) {
      const payload = parsePayload<Payload & SlackPayload>(request);
      const { type, challenge = "", event, event_id, command, authorizations } = payload;
      if (type === "url_verification") return { answer: { challenge } };
      const post = event?.message ?? event?.previous_message ?? event;
      const isOurs = authorizations?.some(({ is_bot, user_id }) => is_bot && user_id === post?.user);
      if (isOurs || (!options.bots && (post?.bot_id || post?.subtype === "bot_message")))
        return { ignored: "It comes from a bot." };
      const id = event_id ?? (await digestOf(request));
      return { delivery: { id, event: event?.type ?? command ?? type ?? "", payload } };
    },
  });
}
