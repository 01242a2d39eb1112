import { notificationsFor } from "../approval/notify.ts";
import { isTwin, unreadCalls } from "../approval/twin.ts";
import { totalTokens } from "../conversation/agenda.ts";
import type { Usage } from "../conversation/content.ts";
import { doubtedTools } from "../conversation/conversation.ts";
import type { Event } from "../conversation/events.ts";
import type { Approval, Message } from "../conversation/history.ts";
import { defuse } from "../conversation/notice.ts";
import { cut, errorResult } from "../tool/result.ts";
import { openTasks, type Pair } from "./pair.ts";

/** The next commit that a lead needs from its crewmate: what it has spent, what it asks, and what it has finished. */
export function passUp(pair: Pair): Event[] {
  const { lead, mate, mateId } = pair;
  const mine = lead.agenda.calls.filter(({ crewmate }) => crewmate === mateId);
  const tasks = mine.flatMap(({ id, task }) => (task ? [] : (mate.history.keys.get(id) ?? [])));
  const unfinished = openTasks(mate);

  const asked = mate.agenda.calls.flatMap(({ id }) => mate.history.calls.get(id)?.approvals.at(-1) ?? []);
  const fresh = asked.filter(
    ({ id, decision, call }) => !decision && !lead.history.approvals.has(id) && tasks.includes(call.message),
  );
  const withdrawals = mine.flatMap(({ id, task }): Event[] => {
    const approval = task && lead.history.calls.get(id)?.approvals.at(-1);
    const decision = approval && mate.history.approvals.get(approval.id)?.decision;
    if (!approval || !decision) return [];
    const { status, by, via } = decision;
    return [{ type: "decided", call: id, approval: approval.id, decision: { status, by, via } }];
  });
  return [
    ...report(pair),
    ...withdrawals,
    ...fresh.flatMap((approval) => relay(pair, approval)),
    ...tasks.filter((task) => !unfinished.includes(task)).map((task) => finish(pair, task)),
  ];
}

function report({ lead, mate, mateId }: Pair): Event[] {
  const known = lead.history.crewmates.get(mateId);
  const through = mate.commits.at(-1)?.position ?? -1;
  if (!known || through <= known.through) return [];
  const since = (kind: keyof Usage) => mate.history.usage[kind] - known.usage[kind];
  const usage = {
    input: since("input"),
    output: since("output"),
    cacheRead: since("cacheRead"),
    cacheWrite: since("cacheWrite"),
  };
  const doubts = doubtedTools(mate);
  if (totalTokens(usage) <= 0 && String(doubts) === String(known.doubts)) return [];
  return [
    { type: "spent", usage },
    { type: "reported", crewmate: mateId, through, usage: { ...mate.history.usage }, doubts },
  ];
}

/** The lead's log holds the approval that people see and decide. The crewmate's only waits for that decision. */
function relay(pair: Pair, approval: Approval): Event[] {
  const { runtime, mateId } = pair;
  const { call, requestedAt: _, notifications: __, decision: ___, ...request } = approval;
  const { id, name, arguments: input } = call.part;
  const isRefused = hasTwin(pair, approval);
  const notify = isRefused ? undefined : notificationsFor(runtime.settings, request.approvers);
  const events: Event[] = [
    { type: "relayed", call: id, task: call.message.sent.key ?? "", crewmate: mateId, name, arguments: input },
    { type: "suspended", call: id, approval: { ...request, held: undefined }, notify },
  ];
  return isRefused ? [...events, { type: "decided", call: id, approval: request.id, decision: refusal }] : events;
}

const refusal = {
  status: "denied",
  by: "toolround",
  via: "policy",
  reason: "Another of the crew has put the same call to a person already. The lead will hear its outcome.",
} as const;

/** A crewmate's own repeats are judged in its own conversation. */
const hasTwin = ({ lead, mate }: Pair, { call, question, arguments: input }: Approval): boolean =>
  !question && unreadCalls(lead).some((other) => !mate.history.calls.has(other.part.id) && isTwin(other, call, input));

function finish({ runtime, mate }: Pair, { sent, answer, ending }: Message): Event {
  const { status, error } = ending ?? {};
  const text = defuse(answer?.text ?? "");
  const result =
    status === "finished"
      ? { parts: cut([{ type: "text", text }], runtime.settings.limits.resultCharacters) }
      : errorResult(`The task was not completed. ${error?.message ?? ""}`.trim());
  const doubts = doubtedTools(mate);
  const note =
    doubts.length > 0
      ? `The crewmate called ${doubts.join(", ")}, and nobody knows whether that took effect.`
      : undefined;
  return { type: "finished", call: sent.key ?? "", result, note };
}
