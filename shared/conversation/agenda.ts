import type { ListName } from "../store/store.ts";
import type { Usage } from "./content.ts";
import type { CallEvent, Commit, Event, Failure, Incarnation, LifeEvent, TurnEvent } from "./events.ts";
import { dequeue, enqueue, notificationId, type Outbox, postpone, reportId } from "./outbox.ts";

/**
 * What is still to be done in a conversation. It stays small however long the log grows, and its members are replaced,
 * never changed, so a shallow copy can try out a commit before it is stored.
 */
export interface Agenda {
  /** Absent before the first message and after a delete. */
  incarnation: Incarnation | undefined;
  lease: { round: number; until: number } | undefined;
  /** Rounds in a row that crashed or failed without progress. */
  attempts: number;
  /** Messages that wait for their turn. */
  queue: readonly number[];
  turn: Turn | undefined;
  /** The round whose model call is under way. */
  asking: number | undefined;
  /** A message that is owed another turn, after a retry or a late outcome. */
  revisit: number | undefined;
  failure: { message: number; error: Failure } | undefined;
  /** Those without a result. */
  calls: readonly OpenCall[];
  /** Calls whose outcome is unknown. */
  unknown: readonly string[];
  lists: Readonly<Partial<Record<ListName, boolean>>>;
  outbox: Outbox;
  /** The time of the last commit. */
  updatedAt: number;
}

export interface Turn {
  message: number;
  rounds: number;
  tokens: number;
  /** How many models have been given up on. */
  fallback: number;
  corrections: number;
  setback?: { error: Failure; retryAt: number };
}

export interface OpenCall {
  id: string;
  /** The message whose turn made the call. */
  message: number;
  status: "due" | "running" | "waiting";
  /** The chat has moved on, and the model was told that the call is pending. */
  detached?: boolean;
  idempotent?: boolean;
  expiresAt?: number;
}

export const emptyAgenda = (): Agenda => ({
  incarnation: undefined,
  lease: undefined,
  attempts: 0,
  queue: [],
  turn: undefined,
  asking: undefined,
  revisit: undefined,
  failure: undefined,
  calls: [],
  unknown: [],
  lists: {},
  outbox: [],
  updatedAt: 0,
});

export const totalTokens = (usage: Usage): number => usage.input + usage.output + usage.cacheRead + usage.cacheWrite;

/** Longer than any invocation lasts, so a second erase catches what a round still wrote after the first. */
const secondEraseDelay = 20 * 60_000;

export function applyToAgenda(agenda: Agenda, event: Event, commit: Commit): void {
  agenda.updatedAt = commit.at;
  switch (event.type) {
    case "message":
      agenda.queue = [...agenda.queue, commit.position];
      break;
    case "asked":
    case "replied":
    case "spent":
    case "setback":
    case "ended":
    case "retried":
      applyToTurn(agenda, event, commit);
      break;
    case "told":
      if (agenda.turn && event.correction) agenda.turn = { ...agenda.turn, corrections: agenda.turn.corrections + 1 };
      break;
    case "compacted":
      if (agenda.turn) agenda.turn = { ...agenda.turn, setback: undefined };
      break;
    case "started":
    case "suspended":
    case "decided":
    case "finished":
      applyToCalls(agenda, event, commit);
      setListed(agenda, "inbox", agenda.unknown.length > 0 || agenda.calls.some(waitsForPerson), commit);
      break;
    case "created":
    case "leased":
    case "renewed":
    case "released":
    case "delivered":
    case "undelivered":
    case "deleted":
      applyToLife(agenda, event, commit);
  }
}

export const waitsForPerson = (call: OpenCall): boolean => call.status === "waiting";

function applyToTurn(agenda: Agenda, event: TurnEvent, { position, at }: Commit): void {
  const { turn } = agenda;
  if (event.type === "asked") {
    agenda.asking = agenda.lease?.round;
    agenda.revisit = undefined;
    if (agenda.calls.length > 0) agenda.calls = agenda.calls.map((call) => ({ ...call, detached: true }));
    if (event.begins === undefined) return;
    agenda.turn = { message: event.begins, rounds: 0, tokens: 0, fallback: 0, corrections: 0 };
    agenda.queue = agenda.queue.filter((message) => message !== event.begins);
    agenda.failure = undefined;
  } else if (event.type === "retried") {
    agenda.revisit = agenda.failure?.message;
    agenda.failure = undefined;
  } else if (event.type === "ended") {
    const message = turn?.message ?? agenda.revisit;
    if (event.error && message !== undefined) agenda.failure = { message, error: event.error };
    if (event.status !== "finished") agenda.revisit = undefined;
    if (event.report) agenda.outbox = enqueue(agenda.outbox, reportId(position), { kind: "report", position }, at);
    agenda.turn = agenda.asking = undefined;
    agenda.attempts = 0;
  } else if (turn && event.type === "spent") {
    agenda.turn = { ...turn, tokens: turn.tokens + totalTokens(event.usage) };
  } else if (turn && event.type === "setback") {
    const { error, retryAt, fallBack } = event;
    agenda.turn = { ...turn, fallback: turn.fallback + (fallBack ? 1 : 0), setback: { error, retryAt } };
    agenda.attempts = fallBack ? 0 : agenda.attempts + 1;
    agenda.asking = undefined;
  } else if (turn && event.type === "replied") {
    const { message, rounds, tokens } = turn;
    agenda.turn = { ...turn, rounds: rounds + 1, tokens: tokens + totalTokens(event.usage), setback: undefined };
    const calls = event.parts.filter((part) => part.type === "call");
    agenda.calls = agenda.calls.concat(calls.map(({ id }) => ({ id, message, status: "due" })));
    agenda.attempts = 0;
    agenda.asking = undefined;
  }
}

function applyToCalls(agenda: Agenda, event: CallEvent, commit: Commit): void {
  const change = (to: Partial<OpenCall>) => {
    agenda.calls = agenda.calls.map((call) => (call.id === event.call ? { ...call, ...to } : call));
  };
  if (event.type === "started") {
    change({ status: "running", idempotent: event.idempotent });
    return;
  }
  agenda.attempts = 0;
  if (event.type === "decided") {
    change({ status: "due", expiresAt: undefined });
  } else if (event.type === "suspended") {
    const approval = event.approval.id;
    change({ status: "waiting", expiresAt: event.approval.expiresAt });
    setListed(agenda, "approvals", true, commit);
    for (const { approver, notifier } of event.notify ?? []) {
      const id = notificationId(approval, approver, notifier);
      agenda.outbox = enqueue(agenda.outbox, id, { kind: "notify", approval, approver, notifier }, commit.at);
    }
  } else {
    const call = agenda.calls.find(({ id }) => id === event.call);
    if (call?.detached) agenda.revisit = call.message;
    agenda.calls = agenda.calls.filter((other) => other !== call);
    if (event.outcome === "unknown") agenda.unknown = [...agenda.unknown, event.call];
    else if (!call) agenda.unknown = agenda.unknown.filter((id) => id !== event.call);
  }
}

function applyToLife(agenda: Agenda, event: LifeEvent, commit: Commit): void {
  const { position, at } = commit;
  switch (event.type) {
    case "created":
      agenda.incarnation = { id: event.incarnation, createdAt: at };
      setListed(agenda, "conversations", true, commit);
      break;
    case "leased":
      if (agenda.lease) agenda.attempts++;
      agenda.lease = { round: position, until: event.until };
      agenda.asking = undefined;
      // What the dead round was running may start again only if it is idempotent. The rest is finished by this commit.
      if (agenda.calls.length > 0)
        agenda.calls = agenda.calls.map((call) =>
          call.status === "running" && call.idempotent ? { ...call, status: "due" } : call,
        );
      break;
    case "renewed":
      if (agenda.lease) agenda.lease = { ...agenda.lease, until: event.until };
      break;
    case "released":
      agenda.lease = agenda.asking = undefined;
      if (!agenda.turn && agenda.calls.every(waitsForPerson)) agenda.attempts = 0;
      break;
    case "delivered":
      agenda.outbox = dequeue(agenda.outbox, event.id);
      break;
    case "undelivered":
      agenda.outbox = event.retryAt
        ? postpone(agenda.outbox, event.id, event.retryAt)
        : dequeue(agenda.outbox, event.id);
      break;
    case "deleted": {
      const job = { kind: "erase", remains: event.remains } as const;
      const outbox = enqueue(
        enqueue([], `erase.${position}`, job, at),
        `sweep.${position}`,
        job,
        at + secondEraseDelay,
      );
      Object.assign(agenda, emptyAgenda(), { outbox, updatedAt: at });
    }
  }
}

/** Queues the change of a listing, in place of any that has not been made yet. */
function setListed(agenda: Agenda, list: ListName, present: boolean, { position, at }: Commit): void {
  if (present === (agenda.lists[list] ?? false)) return;
  agenda.lists = { ...agenda.lists, [list]: present };
  const others = agenda.outbox.filter(({ job }) => job.kind !== "list" || job.list !== list);
  agenda.outbox = enqueue(others, `${list}.${position}`, { kind: "list", list, present }, at);
}
