import type { Decision } from "../../../shared/conversation/events.ts";
import type { Tone } from "./layout.ts";

export const endings: Record<Decision["status"], { tone: Tone; ofCall: string; ofQuestion: string; cause: string }> = {
  approved: { tone: "good", ofCall: "Approved", ofQuestion: "Answered", cause: "" },
  denied: { tone: "bad", ofCall: "Denied", ofQuestion: "Declined", cause: "" },
  expired: { tone: "plain", ofCall: "Expired", ofQuestion: "Expired", cause: "The deadline passed. " },
  cancelled: { tone: "plain", ofCall: "Withdrawn", ofQuestion: "Withdrawn", cause: "The request was cancelled. " },
};

export function deciderOf({ by, identity }: Pick<Decision, "by" | "identity">): string {
  const name = by === "operator" ? "The operator" : by.replace(/^(approver:|user:|jwt:[^#]*#)/, "");
  return identity ? `${name} (${identity})` : name;
}
