import type { Runtime } from "../runtime/runtime.ts";
import { attachmentsOf } from "./attachments.ts";
import type { Conversation } from "./conversation.ts";
import type { Event, Incarnation } from "./events.ts";
import { listingEntry } from "./listing.ts";
import type { Log } from "./log.ts";

/** The commit that fences a conversation off. It takes over whatever an earlier delete has yet to erase. */
export function tombstone({ agenda, history }: Conversation): Event[] {
  if (!agenda.incarnation) return [];
  const earlier = agenda.outbox.flatMap(({ job }) => (job.kind === "erase" ? job.remains : []));
  const crewmates = history.crewmates.size > 0 ? [...history.crewmates.keys()] : undefined;
  return [{ type: "deleted", remains: [...new Set(earlier), { ...agenda.incarnation, crewmates }] }];
}

/** Destroys what lies behind the log's tombstone. It is safe to repeat. */
export async function erase(runtime: Runtime, log: Log, remains: readonly Incarnation[]): Promise<void> {
  const { store } = runtime;
  // Each crewmate's tombstone schedules its own erasure.
  for (const id of remains.flatMap(({ crewmates = [] }) => crewmates))
    await (await runtime.open({ owner: log.key.owner, id })).commit(tombstone);
  await store.log.erase(log.key, log.conversation.commits[0]?.position ?? 0);
  for (const incarnation of remains) {
    const entry = listingEntry(log.key, incarnation);
    const lists = ["conversations", "approvals", "inbox"] as const;
    await Promise.all([
      attachmentsOf(store.attachments, incarnation.id).erase(),
      ...lists.map((list) => store.listings.remove(list, entry)),
    ]);
  }
}
