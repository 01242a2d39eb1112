import type { Usage } from "../conversation/content.ts";
import type { Conversation, Decide } from "../conversation/conversation.ts";
import type { Log } from "../conversation/log.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { AppendHint } from "../store/store.ts";
import { stackOf } from "../util/errors.ts";
import { within } from "../util/within.ts";
import { Live } from "./live.ts";
import { openRound } from "./opening.ts";

/** How long a dead round holds a conversation up. */
const leaseTime = 15_000;
const renewWhenLeft = 10_000;
/** How soon a round sees what another process appended, such as a cancel. */
const heartbeat = 1000;
/** Kept back from the invocation's time, for the last commits. */
const closingTime = 3000;

/** One round's hold on a conversation. */
export class Lease {
  readonly runtime: Runtime;
  readonly log: Log;
  /** The position of the commit that took the lease. */
  readonly id: number;
  readonly conversation: Conversation;
  readonly live: Live;
  readonly startedAt: number;
  /** Gathers the fields of the round's log line. */
  readonly summary: { calls?: string[]; [field: string]: unknown } = {};
  /** Of its model call, once that has been answered. */
  usage: Usage | undefined;
  hasStartedCalls = false;
  /** The deliveries that this round has taken on and not yet recorded. */
  readonly delivering = new Set<string>();
  readonly #deadline: number;
  #writes: Promise<unknown> = Promise.resolve();
  #stopHeartbeat: (() => void) | undefined;

  /** Gives nothing when nothing is due, or when another round holds the lease. */
  static async take(runtime: Runtime, log: Log, deadline = Number.POSITIVE_INFINITY): Promise<Lease | undefined> {
    const commit = await log.commit((conversation, now) =>
      openRound(conversation, runtime.settings, now, now + leaseTime),
    );
    if (!commit || log.conversation.agenda.lease?.round !== commit.position) return undefined;
    return new Lease(runtime, log, commit.position, deadline);
  }

  private constructor(runtime: Runtime, log: Log, id: number, deadline: number) {
    this.runtime = runtime;
    this.log = log;
    this.id = id;
    this.conversation = log.conversation;
    this.live = new Live(runtime.store.log, log.key, id);
    this.startedAt = runtime.clock.now();
    this.#deadline = deadline - closingTime;
    this.#scheduleHeartbeat();
  }

  isDeleted(): boolean {
    return this.log.conversation !== this.conversation;
  }

  isHeld(): boolean {
    return !this.isDeleted() && this.conversation.agenda.lease?.round === this.id;
  }

  /** Whether the log still wants this round's model call. */
  isAsking(): boolean {
    return this.isHeld() && this.conversation.agenda.asking === this.id;
  }

  timeLeft(): number {
    return Math.max(this.#deadline - this.runtime.clock.now(), 0);
  }

  /** Says whether it appended anything. After a delete it never does. `decide` checks the lease if it needs it. */
  commit(decide: Decide, hint?: AppendHint): Promise<boolean> {
    const write = this.#writes.then(() =>
      this.log.commit((conversation, now) => (this.isDeleted() ? [] : decide(conversation, now)), hint),
    );
    this.#writes = write.catch(() => {});
    return write.then(Boolean);
  }

  async release(last?: Decide): Promise<void> {
    await this.commit((conversation, now) => {
      const events = last?.(conversation, now) ?? [];
      return this.isHeld() ? [...events, { type: "released" }] : events;
    });
  }

  /** Leaves nothing running, and writes the round's log line. */
  async close(): Promise<void> {
    this.#stopHeartbeat?.();
    this.#stopHeartbeat = undefined;
    await this.live.close();
    await this.#writes;
    const { runtime, log, id, startedAt, summary } = this;
    runtime.log({
      level: "info",
      event: "round",
      conversation: log.key,
      round: id,
      ...summary,
      usage: this.usage,
      ms: runtime.clock.now() - startedAt,
    });
    const { telemetry } = runtime.settings;
    if (telemetry?.flush)
      await within(runtime.clock, closingTime, () => telemetry.flush?.()).catch((error) =>
        this.logError("flush_failed", error),
      );
  }

  /** Tells the operator of an error, with its stack. */
  logError(event: string, error: unknown, fields?: Record<string, unknown>): void {
    this.runtime.log({ level: "error", event, conversation: this.log.key, ...fields, error: stackOf(error) });
  }

  #scheduleHeartbeat(): void {
    this.#stopHeartbeat = this.runtime.clock.after(heartbeat, () => {
      this.#scheduleHeartbeat();
      this.#writes = this.#writes.then(() => this.#beat()).catch((error) => this.logError("heartbeat_failed", error));
    });
  }

  async #beat(): Promise<void> {
    if (!this.#stopHeartbeat) return;
    await this.log.refresh();
    await this.log.commit(({ agenda }, now) =>
      this.isHeld() && (agenda.lease?.until ?? now) - now <= renewWhenLeft
        ? [{ type: "renewed", until: now + leaseTime }]
        : [],
    );
  }
}
