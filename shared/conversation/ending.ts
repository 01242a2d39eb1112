import type { Settings } from "../config/settings.ts";
import { agentOf } from "../crew/member.ts";
import type { Json } from "../util/json.ts";
import type { Conversation } from "./conversation.ts";
import { isPaused } from "./due.ts";
import type { Event, Failure } from "./events.ts";
import { interrupted, refused } from "./outcomes.ts";

// The three ways in which a turn ends. Each leaves every call with a result or still waiting.

function ended(
  { history }: Conversation,
  settings: Settings,
  ending: Omit<Extract<Event, { type: "ended" }>, "type" | "report">,
): Event {
  return { type: "ended", ...ending, report: agentOf(settings, history)?.onTurnEnd && true };
}

export const finishTurn = (conversation: Conversation, settings: Settings, output?: Json): Event[] => [
  ended(conversation, settings, { status: "finished", output }),
];

/** Open approvals outlive a failed turn. */
export const failTurn = (conversation: Conversation, settings: Settings, error: Failure): Event[] => [
  ...stopActiveCalls(conversation, "The turn failed first.", "was interrupted"),
  ended(conversation, settings, { status: "failed", error }),
];

/**
 * Stops the current turn or, when no round has begun one yet, that of the first message in the queue. The messages behind
 * it were acknowledged, so they still get their turns.
 */
export function cancelTurn(conversation: Conversation, settings: Settings, by: string): Event[] {
  const { agenda, history } = conversation;
  const begins = agenda.turn && !isPaused(agenda) ? undefined : agenda.queue[0];
  if (!agenda.turn && agenda.calls.length === 0 && (begins ?? agenda.revisit) === undefined) return [];
  const reason = "The turn was cancelled.";
  const withdrawals = agenda.calls.flatMap(({ id, status }): Event[] => {
    const call = history.calls.get(id);
    const approval = call?.approvals.at(-1);
    if (status !== "waiting" || !call) return [];
    if (!approval || approval.decision) return [refused(call, reason)];
    const decision = { status: "cancelled", by, via: "cancel" } as const;
    return [{ type: "decided", call: id, approval: approval.id, decision }, refused(call, reason)];
  });
  return [
    ...withdrawals,
    ...stopActiveCalls(conversation, reason, "was cancelled"),
    ...(begins === undefined ? [] : [{ type: "asked", begins } as const]),
    agenda.turn || begins !== undefined
      ? ended(conversation, settings, { status: "cancelled" })
      : { type: "ended", status: "cancelled" },
  ];
}

function stopActiveCalls({ agenda, history }: Conversation, reason: string, cause: string): Event[] {
  return agenda.calls.flatMap(({ id, status, idempotent }) => {
    const call = history.calls.get(id);
    if (!call || status === "waiting") return [];
    return status === "running" ? interrupted(call, cause, idempotent) : refused(call, reason);
  });
}
