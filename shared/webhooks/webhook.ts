import type { ConversationKey, Env } from "../runtime/identity.ts";
import type { Json } from "../util/json.ts";

export interface WebhookRequest {
  body: Uint8Array<ArrayBuffer>;
  headers: Headers;
  env: Env;
  now: number;
}

export interface WebhookMessage {
  conversation: string;
  text: string;
  agent?: string;
}

/** Receives one sender's deliveries. */
export interface Webhook {
  /** Verifies a delivery, or throws a `Problem`. It gives a message to store, an answer for the sender, or neither. */
  receive(request: WebhookRequest): Promise<{ deliveryId?: string; message?: WebhookMessage; answer?: Json }>;
  /** The secrets that it reads, which `toolround deploy` checks. */
  variables?: string[];
}

export interface TurnReport {
  /** The same on every retry. */
  id: string;
  conversation: ConversationKey;
  agent: string;
  status: "finished" | "failed" | "cancelled";
  text: string;
  output?: Json;
  error?: { code: string; message: string };
}

/** Hears that a turn has ended. If it throws, it is called again later. */
export interface Callback {
  (report: TurnReport, context: { env: Env; signal: AbortSignal }): unknown;
  variables?: string[];
}
