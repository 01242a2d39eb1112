import { notify } from "../approval/notify.ts";
import { erase } from "../conversation/erase.ts";
import type { Event } from "../conversation/events.ts";
import { listingEntry } from "../conversation/listing.ts";
import type { Delivery } from "../conversation/outbox.ts";
import { redact } from "../runtime/redact.ts";
import { messageOf } from "../util/errors.ts";
import { within } from "../util/within.ts";
import type { Lease } from "./lease.ts";
import { backoff } from "./setback.ts";

const deliveryTime = 10_000;
const longestWait = 60 * 60_000;
/** About a day of trying. Listings and erasures are never given up. */
const maxFailures = 35;

/** Makes the effects that the log says are due. Each happens at least once, and a failure only postpones it. */
export async function deliverDue(round: Lease): Promise<void> {
  const { clock } = round.runtime;
  const due = dueDeliveries(round);
  if (due.length === 0) return;
  for (const { id } of due) round.delivering.add(id);
  round.summary.deliveries = due.map(({ job }) => job.kind);
  const outcomes = due.map(async (delivery): Promise<Event> => {
    try {
      const sent = await within(clock, deliveryTime, (signal) => perform(round, delivery, signal));
      if (delivery.job.kind === "notify" && sent === false)
        return { type: "undelivered", id: delivery.id, error: "The approval closed before this was sent." };
      return { type: "delivered", id: delivery.id };
    } catch (error) {
      const reason = redact(round.runtime.env, withoutLinks(messageOf(error))).slice(0, 500);
      round.logError("delivery_failed", reason, { kind: delivery.job.kind, failures: delivery.failures + 1 });
      return deliveryFailed(delivery, reason, clock.now());
    }
  });
  // Clients wait for the listings, so those are recorded without waiting for a slow notifier.
  const groups = Map.groupBy(outcomes, (_, i) => due[i]?.job.kind === "list");
  for (const group of [groups.get(true), groups.get(false)]) {
    if (!group) continue;
    const events = await Promise.all(group);
    await round.commit(() => events);
  }
  for (const { id } of due) round.delivering.delete(id);
}

export function dueDeliveries({ conversation, runtime, delivering }: Lease): Delivery[] {
  return conversation.agenda.outbox.filter(({ id, dueAt }) => dueAt <= runtime.clock.now() && !delivering.has(id));
}

export function deliveryFailed({ id, job, failures }: Delivery, error: string, now: number): Event {
  const givesUp = failures + 1 >= maxFailures && (job.kind === "notify" || job.kind === "report");
  return {
    type: "undelivered",
    id,
    error,
    retryAt: givesUp ? undefined : now + Math.min(backoff(failures, now), longestWait),
  };
}

/** An error may quote an approver's link, or a webhook address that is itself a secret. */
const withoutLinks = (text: string): string => text.replace(/https?:\\?\/\S+/g, "[link]");

async function perform(round: Lease, { id, job }: Delivery, signal: AbortSignal): Promise<unknown> {
  const { runtime, log } = round;
  const { agenda, history } = round.conversation;
  if (job.kind === "erase") return erase(runtime, log, job.remains);
  if (!agenda.incarnation) return;
  switch (job.kind) {
    case "list":
      return runtime.store.listings[job.present ? "add" : "remove"](
        job.list,
        listingEntry(log.key, agenda.incarnation),
      );
    case "crew":
      return (await import("../crew/reconcile.ts")).reconcile(runtime, log, job.crewmate);
    case "notify":
      return notify(runtime, log.key, { ...job, id, approval: history.approvals.get(job.approval) }, signal);
    case "report": {
      const { text = "", ending } = history.deliveries.get(id)?.answer ?? {};
      if (!ending) return;
      const { status, output, error } = ending;
      const report = {
        id: `${agenda.incarnation.id}_${job.position}`,
        conversation: log.key,
        agent: history.agent,
        status,
        text,
        output,
        error,
      };
      return runtime.settings.agents
        .get(history.agent)
        ?.onTurnEnd?.(structuredClone(report), { env: runtime.env, signal });
    }
  }
}
