import type { Agenda } from "./agenda.ts";
import { type OpenCall, waitsForPerson } from "./open-calls.ts";

// What an agenda asks for next, and when.

const never = Number.POSITIVE_INFINITY;

/** Whether the turn can go no further until a call is resumed. */
export const isPaused = ({ calls }: Agenda): boolean =>
  calls.some((call) => !call.detached) && calls.every((call) => call.status === "waiting");

export const hasActiveCalls = ({ calls }: Agenda): boolean => calls.some((call) => call.status !== "waiting");

/** The model call that comes next, once no tool is due: more of this turn, or the start of one for a message. */
export function nextAsk(agenda: Agenda): { at: number; begins?: number } | undefined {
  if (hasActiveCalls(agenda)) return undefined;
  if (agenda.turn && !isPaused(agenda)) return { at: agenda.turn.setback?.retryAt ?? 0 };
  const begins = agenda.queue[0] ?? agenda.revisit;
  return begins === undefined ? undefined : { at: 0, begins };
}

/** When a conversation that has nothing open has been idle for the whole retention period. */
export function expiryTime(agenda: Agenda, retention: number | undefined): number {
  const isOpen =
    agenda.isCrewmate ||
    agenda.calls.length > 0 ||
    agenda.unknown.length > 0 ||
    agenda.outbox.length > 0 ||
    nextAsk(agenda);
  return retention === undefined || !agenda.incarnation || isOpen ? never : agenda.updatedAt + retention;
}

/** The earliest time at which a round has something to do. Every commit stores it. */
export function wakeTime(agenda: Agenda, retention: number | undefined): number | undefined {
  if (agenda.lease) return agenda.lease.until;
  let earliest = Math.min(hasActiveCalls(agenda) ? 0 : (nextAsk(agenda)?.at ?? never), expiryTime(agenda, retention));
  for (const call of agenda.isCrewmate ? [] : agenda.calls) earliest = Math.min(earliest, call.expiresAt ?? never);
  for (const delivery of agenda.outbox) earliest = Math.min(earliest, delivery.dueAt);
  return earliest === never ? undefined : earliest;
}

/** A client that has seen the turn pause or end expects to find the conversation in the listings. */
const isBeingListed = ({ outbox }: Agenda): boolean =>
  outbox.some(({ job, failures }) => job.kind === "list" && job.present && failures === 0);

/** Whether a call, or the crewmate that works on it, waits for a person. */
const isHeldUp = ({ calls }: Agenda, call: OpenCall): boolean =>
  waitsForPerson(call) || calls.some(({ task, crewmate }) => task && crewmate === call.crewmate);

export type Status = "running" | "waiting" | "idle" | "failed";

export function statusOf(agenda: Agenda): Status {
  if (agenda.calls.some((call) => !isHeldUp(agenda, call)) || nextAsk(agenda) || isBeingListed(agenda))
    return "running";
  if (agenda.failure) return "failed";
  return agenda.calls.some(waitsForPerson) ? "waiting" : "idle";
}

export const isSettled = (agenda: Agenda): boolean => statusOf(agenda) !== "running";

/** Whether a message's turn has ended, or has paused for a person. */
export function isAnswered(agenda: Agenda, message: number): boolean {
  if (agenda.queue.includes(message) || agenda.revisit === message || isBeingListed(agenda)) return false;
  if (agenda.calls.some((call) => call.message === message && !isHeldUp(agenda, call))) return false;
  return agenda.turn?.message !== message || agenda.calls.some((call) => !call.detached);
}
