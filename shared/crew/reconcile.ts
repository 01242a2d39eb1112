import { tombstone } from "../conversation/erase.ts";
import type { Log } from "../conversation/log.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { passDown } from "./pass-down.ts";
import { passUp } from "./pass-up.ts";

/**
 * Brings a lead's log and a crewmate's into step. It works from what the two logs say, not from what has just happened, so
 * either side can ask for it, and repeating it or dying half-way does no harm. Without `crewmate`, `log` is the crewmate's.
 */
export async function reconcile(runtime: Runtime, log: Log, crewmate: string | undefined): Promise<void> {
  const { owner, id } = log.key;
  const leadId = crewmate ? id : log.conversation.history.member?.lead;
  if (!leadId) return;
  const mateId = crewmate ?? id;
  // The crewmate is read first, so the lead is known to be at least as new as any task that the crewmate has.
  const mate = await runtime.open({ owner, id: mateId });
  const lead = await runtime.open({ owner, id: leadId });

  const isDisbanded = () => !lead.conversation.history.crewmates.has(mateId);
  const pair = () => ({ runtime, lead: lead.conversation, mate: mate.conversation, leadId, mateId });
  while (await mate.commit((conversation) => (isDisbanded() ? tombstone(conversation) : passDown(pair()))));
  while (await lead.commit(() => (isDisbanded() ? [] : passUp(pair()))));
}
