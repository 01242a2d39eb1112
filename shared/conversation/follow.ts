import { type ApprovalView, viewApproval } from "../approval/view.ts";
import type { Caller } from "../runtime/identity.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { Json } from "../util/json.ts";
import type { Agenda } from "./agenda.ts";
import { waitUntil } from "./commands.ts";
import { Cursor } from "./cursor.ts";
import { isAnswered, type Status, statusOf } from "./due.ts";
import { type FeedEvent, feedOf, type MessageView, messageId } from "./feed.ts";
import type { Message } from "./history.ts";
import type { Log } from "./log.ts";

/** What a round publishes while it works. */
export type LiveItem =
  { type: "text" | "reasoning"; offset: number; text: string } | { type: "progress"; call: string; update: Json };

/**
 * What a client is sent. Joined up, the `text` events since the last assistant message are the text of the next one. `reset`
 * withdraws those since the last assistant message, because that reply broke off.
 */
export type StreamEvent =
  | Exclude<FeedEvent, { type: "approval" | "decision" | "message" }>
  | { type: "message"; message: MessageView }
  | { type: "approval" | "decision"; approval: ApprovalView }
  | { type: "text" | "reasoning"; text: string }
  | { type: "reset" }
  | { type: "progress"; callId: string; update: Json }
  | { type: "status"; status: Status }
  | { type: "deleted" };

/** `id` is the place to resume from in order to get what follows this event. */
export interface Streamed {
  id: string;
  event: StreamEvent;
}

export interface FollowOptions {
  viewer: Caller;
  signal: AbortSignal;
  /** Defaults to the start of the conversation, or of `turn`. */
  from?: Cursor;
  /** Follows only this message's turn, and stops when that has ended or paused. */
  turn?: Message;
  /** Without `turn`, stops once this holds. */
  until?(agenda: Agenda): boolean;
}

/** Gives the conversation's events in batches, stored ones first and then as they happen, until the signal aborts. */
export async function* follow(runtime: Runtime, log: Log, options: FollowOptions): AsyncGenerator<Streamed[]> {
  const { conversation } = log;
  const { agenda, history, commits } = conversation;
  const { viewer, signal, turn } = options;
  const isDeleted = () => log.conversation !== conversation;
  const first = commits[0]?.position ?? 0;

  while (turn && turn.takenAt === undefined && !isDeleted() && !signal.aborted)
    await waitUntil(runtime, log, () => turn.takenAt !== undefined, { milliseconds: 60_000, signal });
  const cursor = options.from ?? new Cursor(turn?.takenAt ?? first);
  if (cursor.position < first) cursor.moveTo(first);

  let batch: Streamed[] = [];
  const emit = (event: StreamEvent) => batch.push({ id: String(cursor), event });
  const isOtherTurn = (event: FeedEvent) => turn && event.type === "turn" && event.messageId !== messageId(turn.id);
  let live = { round: -1, from: 0 };
  let chunks: string[] = [];
  let status: Status | undefined;

  while (!signal.aborted) {
    let isOver = false;
    for (let commit = commits[cursor.position - first]; commit && !isOver; commit = commits[cursor.position - first]) {
      for (const event of feedOf(commit, history).slice(cursor.index)) {
        isOver ||= Boolean(isOtherTurn(event));
        if (isOver) break;
        for (const lead of leadUpTo(event, cursor)) emit(lead);
        cursor.step(endsDraft(event));
        if (event.type === "message") emit({ type: "message", message: event.message });
        else if ("approval" in event)
          emit({ type: event.type, approval: await viewApproval(runtime, log.key, event.approval, viewer) });
        else emit(event);
      }
      if (!isOver) cursor.moveTo(commit.position + 1);
      if (batch.length >= 200) yield batch.splice(0);
    }

    for (const item of isOver ? [] : chunks.flatMap((chunk): LiveItem[] => JSON.parse(chunk))) {
      if (item.type === "progress") {
        if (agenda.calls.some(({ id }) => id === item.call))
          emit({ type: "progress", callId: item.call, update: item.update });
      } else if (agenda.asking === live.round) {
        for (const event of cursor.extend(live.round, item)) emit(event);
      }
    }

    isOver ||= turn ? isAnswered(agenda, turn.id) : Boolean(options.until?.(agenda));
    if (isDeleted()) emit({ type: "deleted" });
    else if (isOver || (!turn && status !== statusOf(agenda))) emit({ type: "status", status: statusOf(agenda) });
    status = statusOf(agenda);
    const [ready, stops] = [batch, isOver || isDeleted()];
    batch = [];
    if (ready.length > 0) yield ready;
    if (stops) return;

    if (agenda.lease && agenda.lease.round !== live.round) live = { round: agenda.lease.round, from: 0 };
    chunks = log.position > cursor.position ? [] : await log.watch(cursor.position, signal, agenda.lease && live);
    live = { ...live, from: live.from + chunks.length };
    // After resumed calls, the round's text can overtake the commit that announces its model call.
    if (chunks.length > 0 && agenda.asking !== live.round) await log.refresh();
  }
}

const isReply = (event: FeedEvent) => event.type === "message" && event.message.role === "assistant";

const endsDraft = (event: FeedEvent): boolean => isReply(event) || event.type === "retry" || event.type === "end";

/** Before a stored reply, whatever of it the client has not had. Before a failure, the withdrawal of what it has had. */
function* leadUpTo(event: FeedEvent, cursor: Cursor): Generator<StreamEvent> {
  if (event.type === "message" && event.message.role === "assistant" && event.round !== undefined) {
    yield* cursor.extend(event.round, { type: "reasoning", offset: 0, text: event.message.reasoning ?? "" });
    yield* cursor.extend(event.round, { type: "text", offset: 0, text: event.message.text });
  } else if (endsDraft(event)) {
    yield* cursor.withdraw();
  }
}
