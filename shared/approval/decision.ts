import type { Decision, Event } from "../conversation/events.ts";
import type { Approval } from "../conversation/history.ts";
import { notApproved } from "../conversation/outcomes.ts";

/** A refusal ends the call. A tool that asked a question is entered again, whatever the answer. */
export function decisionEvents(approval: Approval, decision: Decision): Event[] {
  const decided: Event = { type: "decided", call: approval.call.part.id, approval: approval.id, decision };
  return approval.question || decision.status === "approved"
    ? [decided]
    : [decided, notApproved(approval.call, decision)];
}

/** A deadline counts from the moment it passes, even if no round has recorded that yet. */
export const approvalStatus = (approval: Approval, now: number): "pending" | Decision["status"] =>
  approval.decision?.status ?? (approval.expiresAt <= now ? "expired" : "pending");
