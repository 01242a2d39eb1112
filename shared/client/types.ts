import type { ApprovalView, UnknownCallView } from "../approval/view.ts";
import type { Steering, ToolPolicy } from "../config/config.ts";
import type { Status } from "../conversation/due.ts";
import type { StreamEvent } from "../conversation/follow.ts";
import type { Page } from "../store/store.ts";
import type { JsonSchema } from "../util/json.ts";

export type { Verdict } from "../approval/decide.ts";
export type { ApprovalView, UnknownCallView } from "../approval/view.ts";
export type { AttachmentView, MessageView } from "../conversation/feed.ts";
export type { ConversationSummary, ConversationView } from "../conversation/view.ts";
export type { Page, Status };

export interface Abortable {
  signal?: AbortSignal;
}

export interface OutgoingMessage extends Steering {
  text?: string;
  files?: File[];
  /** Only the first message of a conversation chooses the agent. */
  agent?: string;
  /** Narrows the deployment's policy for this turn. */
  tools?: ToolPolicy;
  /** Makes the answer an object that fits this schema. */
  output?: JsonSchema;
  /** Nobody is there to approve, so calls that the sender would decide on are refused. */
  unattended?: boolean;
  /** Made up if absent. Give your own to make a repeat of the whole call safe too. */
  idempotencyKey?: string;
}

export interface Accepted {
  id: string;
  owner: string;
  status: Status;
  messageId: string;
}

/** `id` can be given as `after`, to go on from this event. */
export type ConversationEvent = StreamEvent & { id: string };

export interface PageQuery extends Abortable {
  cursor?: string;
  limit?: number;
}

export interface ApprovalPage extends Page<ApprovalView> {
  unknownCalls: UnknownCallView[];
}

export interface ToolView {
  name: string;
  description: string;
  /** False when the lists or `available` keep it from the model. Only the operator is shown such tools. */
  usable: boolean;
  parameters?: JsonSchema;
  /** Only for the operator. */
  source?: string;
}

export interface AgentView {
  name: string;
  model?: string;
}
