import { type Open, parsePayload } from "../payload.ts";
import { defineWebhook, type WebhookOptions } from "../sender.ts";
import { assertFresh, includesSignature, requiredHeader } from "../signature.ts";
import { signStandard } from "../standard.ts";
import type { Webhook } from "../webhook.ts";

/** Svix, which Clerk and Resend send through, gives the same headers its own name. */
const header = (headers: Headers, name: string): string =>
  headers.get(`svix-${name}`) ?? requiredHeader(headers, `webhook-${name}`);

export function standard<Payload = Open>(options: WebhookOptions<{ id: string; payload: Payload }>): Webhook {
  return defineWebhook(options, {
    async verify({ headers, body, now }, secret) {
      const [id, timestamp] = [header(headers, "id"), header(headers, "timestamp")];
      assertFresh(timestamp, now);
      const signatures = header(headers, "signature").split(" ");
      return includesSignature(signatures, await signStandard(secret, { id, timestamp, body }));
    },

    read: async (request) => ({
      delivery: { id: header(request.headers, "id"), payload: parsePayload<Payload>(request) },
    }),
  });
}
