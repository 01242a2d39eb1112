import type { CallEvent } from "./events.ts";
import type { Approval, History, Receipt } from "./history.ts";
import { notificationId } from "./outbox.ts";

export function recordCallEvent(history: History, event: CallEvent, at: number): void {
  if (event.type === "relayed" && !history.calls.has(event.call)) {
    const { call: id, task, name, arguments: input } = event;
    const message = history.calls.get(task)?.message;
    if (message)
      history.calls.set(id, {
        part: { type: "call", id, name, arguments: input },
        message,
        starts: 0,
        approvals: [],
        task,
      });
  }
  const call = history.calls.get(event.call);
  if (!call || event.type === "relayed") return;
  // A question that was asked while the call ran ends with that run.
  const open = event.type === "started" || event.type === "finished" ? call.approvals.at(-1) : undefined;
  if (open) open.decision ??= { status: "cancelled", by: "toolround", via: "cancel", at };

  if (event.type === "started") {
    call.starts++;
    call.key ??= event.key;
    if (event.key) history.interrupted = history.interrupted.filter(({ key, part }) => (key ?? part.id) !== event.key);
  } else if (event.type === "assigned") {
    call.tokens = event.tokens;
  } else if (event.type === "suspended") {
    const input = event.approval.arguments ?? call.part.arguments;
    const approval: Approval = { ...event.approval, arguments: input, call, requestedAt: at, notifications: [] };
    call.approvals.push(approval);
    history.approvals.set(approval.id, approval);
    for (const { approver, notifier } of event.notify ?? []) {
      const receipt: Receipt = { status: "pending", approver };
      approval.notifications.push(receipt);
      history.deliveries.set(notificationId(approval.id, approver, notifier), receipt);
    }
  } else if (event.type === "decided") {
    const approval = history.approvals.get(event.approval);
    if (approval) approval.decision = { ...event.decision, at };
  } else {
    call.end = event;
    call.endedAt = at;
    if (event.outcome === "interrupted") history.interrupted.push(call);
    if (event.found) history.found.push(...event.found);
    for (const part of event.result.parts) if (part.type === "file") history.files.push(part);
    if (event.result.whole) history.files.push(event.result.whole);
    if (!call.task && !history.unreported.includes(call) && !history.late.includes(call)) history.late.push(call);
  }
}
