import type { Caller, ConversationKey, Env } from "../runtime/identity.ts";
import type { Platform } from "../runtime/platform.ts";
import type { JsonObject } from "../util/json.ts";

export interface Notification {
  /** The same on every retry. */
  id: string;
  approver: string;
  /** This approver's own link. Whoever has it can decide. */
  url: string;
  conversation: ConversationKey;
  approval: {
    id: string;
    tool: string;
    description: string;
    arguments: JsonObject;
    /** Present when the tool asks for input, not for permission. */
    question?: string;
    /** Why the approver should look twice, such as an earlier call whose outcome is unknown. */
    caution?: string;
    requester: Caller;
    expiresAt: string;
  };
}

export interface NotifierContext {
  env: Env;
  signal: AbortSignal;
  sendEmail: Platform["sendEmail"];
}

/** Tells an approver. If it throws, it is called again later. */
export interface Notifier {
  (notification: Notification, context: NotifierContext): unknown;
  /** The secrets that it reads, which `toolround deploy` checks. */
  variables?: string[];
  /** The address that it sends e-mail from, which `toolround deploy` permits on AWS. */
  sender?: string;
}
