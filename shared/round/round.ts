import type { Decide } from "../conversation/conversation.ts";
import { expiryTime, hasActiveCalls } from "../conversation/due.ts";
import { tombstone } from "../conversation/erase.ts";
import type { ConversationKey } from "../runtime/identity.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { traced } from "../runtime/telemetry.ts";
import { deliverDue, dueDeliveries } from "./deliveries.ts";
import { Lease } from "./lease.ts";
import { modelStep } from "./model-step.ts";
import { roundSpan } from "./spans.ts";
import { toolStep } from "./tool-step.ts";

/**
 * Does what is due in one conversation: at most one model call, the tool calls that follow from it, and deliveries.
 * It is safe to call at any time, and any number of times at once. If it dies, the stored wake time brings another round.
 *
 * `deadline` is the time by which the invocation must have returned.
 */
export async function runRound(
  runtime: Runtime,
  key: ConversationKey,
  options: { deadline?: number } = {},
): Promise<void> {
  const log = await runtime.open(key);
  await log.commit((conversation, now) =>
    expiryTime(conversation.agenda, runtime.settings.retention) <= now ? tombstone(conversation) : [],
  );

  const round = await Lease.take(runtime, log, options.deadline);
  if (!round) return;
  try {
    await traced(
      runtime.settings.telemetry,
      () => roundSpan(round),
      () => work(round),
    );
  } finally {
    await round.close();
  }
}

async function work(round: Lease): Promise<void> {
  if (dueDeliveries(round).length === 0) return round.release(await advanceTurn(round));
  // Neither waits for the other, and the round outlasts both.
  const tasks = [advanceTurn(round).then((last) => last && round.commit(last)), deliverDue(round)];
  await Promise.allSettled(tasks);
  await Promise.all(tasks);
  await round.release();
}

/** Each step hands back its last commit, so that it can go together with the release of the lease. */
async function advanceTurn(round: Lease): Promise<Decide | undefined> {
  if (round.isAsking()) {
    const { record, hasCalls } = await modelStep(round);
    if (!hasCalls) return record;
    await round.commit(record);
  }
  return hasActiveCalls(round.conversation.agenda) ? toolStep(round) : undefined;
}
