import type { ListName } from "../store/store.ts";
import type { Incarnation } from "./events.ts";

/** An effect outside the log. */
export type Job =
  | { kind: "list"; list: ListName; present: boolean }
  | { kind: "notify"; approval: string; approver: string; notifier: number }
  /** Of the turn that ended at this position. */
  | { kind: "report"; position: number }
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
