import type { ListName } from "../store/store.ts";
import type { Agenda } from "./agenda.ts";
import type { Commit, Incarnation } from "./events.ts";

/** An effect outside the log. */
export type Job =
  | { kind: "list"; list: ListName; present: boolean }
  | { kind: "notify"; approval: string; approver: string; notifier: number }
  /** Of the turn that ended at this position. */
  | { kind: "report"; position: number }
  /** Reconcile with that crewmate, or without one, with our lead. */
  | { kind: "crew"; crewmate?: string }
  | { kind: "erase"; remains: Incarnation[] };

export interface Delivery {
  /** Stable across retries. */
  id: string;
  job: Job;
  dueAt: number;
  failures: number;
}

/** The deliveries still to make. The array is replaced, never changed. */
export type Outbox = readonly Delivery[];

export const enqueue = (outbox: Outbox, id: string, job: Job, dueAt: number): Outbox => [
  ...outbox,
  { id, job, dueAt, failures: 0 },
];

export const dequeue = (outbox: Outbox, id: string): Outbox => outbox.filter((delivery) => delivery.id !== id);

export const postpone = (outbox: Outbox, id: string, dueAt: number): Outbox =>
  outbox.map((delivery) => (delivery.id === id ? { ...delivery, dueAt, failures: delivery.failures + 1 } : delivery));

export const notificationId = (approval: string, approver: string, notifier: number): string =>
  `${approval}.${approver}.${notifier}`;

export const reportId = (position: number): string => `report.${position}`;

/** Queues the change of a listing, in place of any that has not been made yet. */
export function setListed(agenda: Agenda, list: ListName, present: boolean, commit: Commit): void {
  if (present !== (agenda.lists[list] ?? false)) queueListing(agenda, list, present, commit);
}

/** A round that lost its lease may have made an old change after a newer one, so the newer one is made again. */
export function repairListing(agenda: Agenda, delivered: string, commit: Commit): void {
  if (!delivered.startsWith("inbox.") || agenda.outbox.some(({ id }) => id.startsWith("inbox."))) return;
  queueListing(agenda, "inbox", agenda.lists.inbox ?? false, commit);
}

function queueListing(agenda: Agenda, list: ListName, present: boolean, { position, at }: Commit): void {
  agenda.lists = { ...agenda.lists, [list]: present };
  const others = agenda.outbox.filter(({ job }) => job.kind !== "list" || job.list !== list);
  agenda.outbox = enqueue(others, `${list}.${position}`, { kind: "list", list, present }, at);
}

/** The new id keeps a reconciliation that is under way, and may have missed this commit, from passing for this one. */
export function requestReconcile(agenda: Agenda, crewmate: string | undefined, { position, at }: Commit): void {
  const others = agenda.outbox.filter(({ job }) => job.kind !== "crew" || job.crewmate !== crewmate);
  agenda.outbox = enqueue(others, `${crewmate ?? "lead"}.${position}`, { kind: "crew", crewmate }, at);
}
