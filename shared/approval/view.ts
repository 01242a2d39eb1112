import { textOf } from "../conversation/content.ts";
import type { Decision } from "../conversation/events.ts";
import { type Approval, type Call, lastPermission, type Receipt } from "../conversation/history.ts";
import { isCrewmateId } from "../crew/member.ts";
import type { Caller, ConversationKey } from "../runtime/identity.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { JsonObject, JsonSchema } from "../util/json.ts";
import { toIso } from "../util/time.ts";
import { approvalStatus } from "./decision.ts";
import { linkFor } from "./link.ts";
import { toReference } from "./reference.ts";

export interface ApprovalView {
  id: string;
  conversation: ConversationKey;
  callId: string;
  tool: string;
  description: string;
  /** As they were asked for. An approver's changes are in `decision`. */
  arguments: JsonObject;
  status: "pending" | Decision["status"];
  requester: string;
  /** Empty when the requester decides. */
  approvers: string[];
  editable?: string[];
  /** The tool's schema when the person was asked. */
  parameters?: JsonSchema;
  caution?: string;
  question?: { message: string; schema?: JsonSchema; url?: string };
  requestedAt: string;
  expiresAt: string;
  /** Only while it is pending and the requester is the one to decide. */
  url?: string;
  decision?: Omit<Decision, "status"> & { at: string };
  /** Only for the operator. */
  notifications?: Pick<Receipt, "approver" | "status" | "error">[];
}

/** A call that started and never reported back. */
export interface UnknownCallView {
  id: string;
  conversation: ConversationKey;
  callId: string;
  tool: string;
  arguments: JsonObject;
  requester: string;
  reason: string;
}

/** `viewer` is absent when someone looks through a link. */
export async function viewApproval(
  runtime: Runtime,
  key: ConversationKey,
  approval: Approval,
  viewer?: Caller,
): Promise<ApprovalView> {
  const { call, description, approvers, editable, parameters, caution, question } = approval;
  const id = toReference(key, approval.id);
  const status = approvalStatus(approval, runtime.clock.now());
  const requester = call.message.sent.caller.owner;
  const isOperator = viewer?.kind === "operator";
  const hasLink = status === "pending" && approvers.length === 0 && !isCrewmateId(key.id);
  const getsLink = hasLink && (isOperator || viewer?.owner === requester);
  return {
    id,
    conversation: key,
    callId: call.part.id,
    tool: call.part.name,
    description,
    arguments: approval.arguments,
    status,
    requester,
    approvers,
    editable,
    parameters,
    caution,
    question: question && { message: question.message, schema: question.schema, url: question.url },
    requestedAt: toIso(approval.requestedAt),
    expiresAt: toIso(approval.expiresAt),
    url: getsLink ? await linkFor(runtime, { reference: id }) : undefined,
    decision: viewDecision(approval, viewer),
    notifications:
      isOperator && approval.notifications.length > 0 ? structuredClone(approval.notifications) : undefined,
  };
}

function viewDecision({ decision }: Approval, viewer: Caller | undefined): ApprovalView["decision"] {
  if (!decision) return undefined;
  const { status: _, identity, at, ...record } = decision;
  // A customer learns that finance decided, and not the manager's address.
  return { ...record, identity: viewer?.kind === "user" ? undefined : identity, at: toIso(at) };
}

export function viewUnknownCall(key: ConversationKey, call: Call): UnknownCallView {
  const { part, message, end } = call;
  const approval = lastPermission(call);
  return {
    id: toReference(key, part.id),
    conversation: key,
    callId: part.id,
    tool: part.name,
    arguments: approval?.decision?.arguments ?? approval?.arguments ?? part.arguments,
    requester: message.sent.caller.owner,
    reason: textOf(end?.result.parts ?? []),
  };
}
