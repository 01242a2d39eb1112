import type { Decide } from "../conversation/conversation.ts";
import { expiryTime } from "../conversation/due.ts";
import { tombstone } from "../conversation/erase.ts";
import type { ConversationKey } from "../runtime/identity.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { traced } from "../runtime/telemetry.ts";
import { deliverDue, dueDeliveries } from "./deliveries.ts";
import { Lease } from "./lease.ts";
import { modelStep } from "./model-step.ts";
import { askNext } from "./opening.ts";
import { roundSpan } from "./spans.ts";
import { toolStep } from "./tool-step.ts";
import { createToolbox } from "./toolbox.ts";

/**
 * Does what is due in one conversation: at most one model call, the tool calls before and after it, and deliveries.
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

/** Neither the turn nor the deliveries wait for the other, and the round outlasts both. */
async function work(round: Lease): Promise<void> {
  const deliveries = deliverDue(round);
  const turn = advanceTurn(round).then(async (last) => {
    if (round.delivering.size === 0) return last;
    if (last) await round.commit(last);
  });
  await Promise.allSettled([turn, deliveries]);
  await deliveries;
  await round.release(await turn);
}

/** Each step hands back its last commit, so that it can go together with the release of the lease. */
async function advanceTurn(round: Lease): Promise<Decide | undefined> {
  const toolbox = createToolbox(round);
  if (!round.isAsking()) {
    // Calls that were resumed, as by an approval, leave the round its model call.
    const last = await toolStep(round, toolbox);
    if (round.timeLeft() < round.runtime.settings.limits.modelTime) return last;
    if (last) await round.commit(last);
    await round.commit((conversation, now) => (mayGoOn(round) ? askNext(conversation, now) : []));
    if (!round.isAsking()) return undefined;
  }
  const { record, hasCalls } = await modelStep(round);
  if (!hasCalls) return record;
  await round.commit(record, { isFollowed: true });
  return toolStep(round, toolbox);
}

/** A delivery that fell due meanwhile, such as an approval link, must not wait for the model. */
const mayGoOn = (round: Lease): boolean => round.isHeld() && dueDeliveries(round).length === 0;
