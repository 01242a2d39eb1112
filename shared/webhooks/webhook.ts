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

/** What is to be done with a verified delivery. */
export type Receipt =
  /** `said` is the text of a comment that may be the agent's own. */
  | { deliveryId: string; message: WebhookMessage; said?: string }
  | { ignored: string }
  /** The reply to a handshake. */
  | { answer: Json };

/** Receives one sender's deliveries. */
export interface Webhook {
  /** Throws a `Problem` unless the delivery is genuine. */
  receive(request: WebhookRequest): Promise<Receipt>;
  /** The sender would show the body of our answer to its user, so there must be none. */
  quiet?: boolean;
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
