import type { Agenda } from "./agenda.ts";
import type { CallEvent, Commit } from "./events.ts";
import { enqueue, notificationId, requestReconcile, setListed } from "./outbox.ts";

/** A call without a result, as the agenda knows it. */
export interface OpenCall {
  id: string;
  /** The message whose turn made the call. */
  message: number;
  status: "due" | "running" | "waiting";
  /** The chat has moved on, and the model was told that the call is pending. */
  detached?: boolean;
  idempotent?: boolean;
  /** Present while a person is being asked. */
  expiresAt?: number;
  /** The crewmate that works on this call or, with `task`, the one whose call this stands in for. */
  crewmate?: string;
  task?: string;
}

export const waitsForPerson = (call: OpenCall): boolean => call.expiresAt !== undefined;

export function applyToCalls(agenda: Agenda, event: CallEvent, commit: Commit): void {
  const call = agenda.calls.find(({ id }) => id === event.call);
  const change = (to: Partial<OpenCall>) => {
    agenda.calls = agenda.calls.map((other) => (other === call ? { ...other, ...to } : other));
  };
  const close = () => {
    agenda.calls = agenda.calls.filter((other) => other !== call);
  };
  const { unknown } = agenda;

  switch (event.type) {
    case "started":
      change({ status: "running", idempotent: event.idempotent });
      break;
    case "suspended":
      change({ status: event.approval.held ? "running" : "waiting", expiresAt: event.approval.expiresAt });
      if (agenda.isCrewmate) requestReconcile(agenda, undefined, commit);
      else announce(agenda, event, commit);
      break;
    case "decided":
      if (call?.task) close();
      else change({ status: call?.status === "running" ? "running" : "due", expiresAt: undefined });
      if (call?.task) requestReconcile(agenda, call.crewmate, commit);
      break;
    case "assigned":
      change({ status: "waiting", crewmate: event.crewmate });
      requestReconcile(agenda, event.crewmate, commit);
      break;
    case "relayed": {
      const { call: id, task, crewmate } = event;
      const message = agenda.calls.find((other) => other.id === task)?.message ?? 0;
      agenda.calls = [...agenda.calls, { id, message, status: "waiting", detached: true, crewmate, task }];
      break;
    }
    case "finished":
      close();
      if (call?.detached) agenda.revisit = call.message;
      if (call?.crewmate && event.outcome) requestReconcile(agenda, call.crewmate, commit);
      if (event.outcome === "unknown") agenda.unknown = [...unknown, event.call];
      else if (unknown.includes(event.call)) agenda.unknown = unknown.filter((id) => id !== event.call);
      if (agenda.isCrewmate && agenda.unknown !== unknown) requestReconcile(agenda, undefined, commit);
  }

  // Starting is no progress: a tool that kills its process starts every time.
  if (event.type !== "started") agenda.attempts = 0;
  const needsPerson = agenda.unknown.length > 0 || (!agenda.isCrewmate && agenda.calls.some(waitsForPerson));
  setListed(agenda, "inbox", needsPerson, commit);
}

function announce(agenda: Agenda, event: Extract<CallEvent, { type: "suspended" }>, commit: Commit): void {
  const approval = event.approval.id;
  setListed(agenda, "approvals", true, commit);
  for (const { approver, notifier } of event.notify ?? []) {
    const id = notificationId(approval, approver, notifier);
    agenda.outbox = enqueue(agenda.outbox, id, { kind: "notify", approval, approver, notifier }, commit.at);
  }
}
