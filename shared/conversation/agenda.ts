import type { ListName } from "../store/store.ts";
import type { Usage } from "./content.ts";
import type { Commit, Event, Failure, Incarnation, LifeEvent, TurnEvent } from "./events.ts";
import { applyToCalls, type OpenCall } from "./open-calls.ts";
import {
  dequeue,
  enqueue,
  type Outbox,
  postpone,
  repairListing,
  reportId,
  requestReconcile,
  setListed,
} from "./outbox.ts";

/**
 * What is still to be done in a conversation. It stays small however long the log grows, and its members are replaced,
 * never changed, so a shallow copy can try out a commit before it is stored.
 */
export interface Agenda {
  /** Absent before the first message and after a delete. */
  incarnation: Incarnation | undefined;
  /** Its approvals are put to people, and expire, in its lead's log. */
  isCrewmate: boolean;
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
  /** After a fall back, the error was another model's, and is left out. */
  setback?: { error?: Failure; retryAt: number };
}

export const emptyAgenda = (): Agenda => ({
  incarnation: undefined,
  isCrewmate: false,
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
    case "assigned":
    case "relayed":
    case "finished":
      applyToCalls(agenda, event, commit);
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

function applyToTurn(agenda: Agenda, event: TurnEvent, commit: Commit): void {
  const { position, at } = commit;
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
    if (agenda.isCrewmate) requestReconcile(agenda, undefined, commit);
    agenda.turn = agenda.asking = undefined;
    agenda.attempts = 0;
  } else if (turn && event.type === "spent") {
    agenda.turn = { ...turn, tokens: turn.tokens + totalTokens(event.usage) };
  } else if (turn && event.type === "setback") {
    const { error, retryAt, fallBack } = event;
    agenda.turn = {
      ...turn,
      fallback: turn.fallback + (fallBack ? 1 : 0),
      setback: { error: fallBack ? undefined : error, retryAt },
    };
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

function applyToLife(agenda: Agenda, event: LifeEvent, commit: Commit): void {
  const { position, at } = commit;
  switch (event.type) {
    case "created":
      agenda.incarnation = { id: event.incarnation, createdAt: at };
      agenda.isCrewmate = event.member !== undefined;
      setListed(agenda, "conversations", !agenda.isCrewmate, commit);
      break;
    case "leased":
      if (agenda.lease) agenda.attempts++;
      agenda.lease = { round: position, until: event.until };
      agenda.asking = undefined;
      // What the dead round was running may start again only if it is idempotent. The rest is finished by this commit.
      if (agenda.calls.length > 0)
        agenda.calls = agenda.calls.map((call) =>
          call.status === "running" && call.idempotent ? { ...call, status: "due", expiresAt: undefined } : call,
        );
      break;
    case "renewed":
      if (agenda.lease) agenda.lease = { ...agenda.lease, until: event.until };
      break;
    case "released":
      agenda.lease = agenda.asking = undefined;
      if (!agenda.turn && agenda.calls.every(({ status }) => status === "waiting")) agenda.attempts = 0;
      break;
    case "delivered":
      repairListing(agenda, event.id, commit);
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
