import { type Env, variable } from "../runtime/identity.ts";
import { Problem } from "../util/problem.ts";
import type { Receipt, Webhook, WebhookMessage, WebhookRequest } from "./webhook.ts";

type Maybe<Value> = Value | null | undefined;

export interface WebhookOptions<Delivery> {
  /** The variable that holds the signing secret. Without it, every delivery is refused. */
  secretEnv: string;
  /** Says what to tell which conversation, or gives null to ignore the event. A repeat must name the same conversation. */
  toMessage(delivery: Delivery, context: { env: Env }): Maybe<WebhookMessage> | Promise<Maybe<WebhookMessage>>;
}

/** What differs between senders. */
interface Sender<Delivery> {
  verify(request: WebhookRequest, secret: string): boolean | Promise<boolean>;
  /** Gives the delivery for `toMessage`, or deals with it alone. */
  read(request: WebhookRequest): Promise<{ delivery: Delivery; said?: string } | Exclude<Receipt, { message: object }>>;
  quiet?: boolean;
}

export function defineWebhook<Delivery extends { id: string }>(
  options: WebhookOptions<Delivery>,
  { verify, read, quiet }: Sender<Delivery>,
): Webhook {
  async function receive(request: WebhookRequest): Promise<Receipt> {
    const { env } = request;
    if ((await verify(request, requiredVariable(env, options.secretEnv))) !== true)
      throw new Problem("invalid_signature", "The signature does not match the body and the secret.");
    const reading = await read(request);
    if (!("delivery" in reading)) return reading;
    const { delivery, said } = reading;
    const message = await options.toMessage(delivery, { env });
    return message ? { deliveryId: delivery.id, message, said } : { ignored: "toMessage gave no message." };
  }
  return { receive, quiet, variables: [options.secretEnv] };
}

export function requiredVariable(env: Env, name: string): string {
  const value = variable(env, name);
  if (value) return value;
  throw new Problem("not_configured", `This deployment lacks ${name}.`);
}
