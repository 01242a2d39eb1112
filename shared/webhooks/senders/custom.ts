import { toBase64, toHex, toText } from "../../util/bytes.ts";
import { hmacSha256, matchesSecret } from "../../util/crypto.ts";
import { digestOf, type Open, parsePayload } from "../payload.ts";
import { defineWebhook, type WebhookOptions } from "../sender.ts";
import type { Webhook, WebhookRequest } from "../webhook.ts";

interface Content<Payload> {
  headers: Headers;
  readonly text: string;
  /** Parsed when it is read, so a body in another format can be taken from `text`. */
  readonly payload: Payload;
}

interface Evidence extends WebhookRequest {
  secret: string;
  /** Whether `signature` is the body's HMAC-SHA256 under the secret. */
  isHmac(signature: string | null | undefined, encoding: "hex" | "base64"): Promise<boolean>;
  /** Whether `token` is the secret itself. */
  isSecret(token: string | null | undefined): boolean;
}

export interface CustomOptions<Payload> extends WebhookOptions<Content<Payload> & { id: string }> {
  /** Only `true` accepts the delivery. `isHmac` and `isSecret` compare in constant time. */
  verify(request: Evidence): boolean | Promise<boolean>;
  /** What is the same in each repeat of a delivery. Defaults to a hash of the body. */
  deliveryId?(content: Content<Payload>): string | number | null | undefined;
}

export function custom<Payload = Open>(options: CustomOptions<Payload>): Webhook {
  return defineWebhook(options, {
    verify: (request, secret) =>
      options.verify({
        ...request,
        secret,
        isSecret: (token) => matchesSecret(token ?? "", secret),
        async isHmac(signature, encoding) {
          const expected = await hmacSha256(secret, request.body);
          return matchesSecret(signature ?? "", encoding === "hex" ? toHex(expected) : toBase64(expected));
        },
      }),

    async read(request) {
      let payload: Payload | undefined;
      const content = {
        headers: request.headers,
        get text() {
          return toText(request.body);
        },
        get payload() {
          payload ??= parsePayload<Payload>(request);
          return payload;
        },
      };
      const id = String(options.deliveryId?.(content) ?? "") || (await digestOf(request));
      return { delivery: Object.assign(content, { id }) };
    },
  });
}
