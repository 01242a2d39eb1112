import { toHex } from "../../util/bytes.ts";
import { hmacSha256 } from "../../util/crypto.ts";
import { digestOf, type Open, parsePayload } from "../payload.ts";
import { defineWebhook, type WebhookOptions } from "../sender.ts";
import { assertFresh, includesSignature, prefixed, requiredHeader } from "../signature.ts";
import type { Webhook } from "../webhook.ts";

/** Give `webhooks.stripe` the type argument `Stripe.Event` for every field. */
export interface StripePayload extends Open {
  id: string;
  type: string;
  livemode: boolean;
  data: { object: Open & { id: string } };
}

export function stripe<Payload = StripePayload>(
  options: WebhookOptions<{ id: string; event: string; payload: Payload }>,
): Webhook {
  return defineWebhook(options, {
    async verify({ headers, body, now }, secret) {
      const fields = requiredHeader(headers, "Stripe-Signature").split(/, */);
      const valuesOf = (name: string) =>
        fields.filter((field) => field.startsWith(`${name}=`)).map((field) => field.slice(name.length + 1));
      const [timestamp = ""] = valuesOf("t");
      assertFresh(timestamp, now);
      return includesSignature(valuesOf("v1"), toHex(await hmacSha256(secret, prefixed(`${timestamp}.`, body))));
    },

    async read(request) {
      const payload = parsePayload<Payload & Partial<StripePayload>>(request);
      return { delivery: { id: payload.id ?? (await digestOf(request)), event: payload.type ?? "", payload } };
    },
  });
}
