import type { Runtime } from "../runtime/runtime.ts";
import { attachmentsOf } from "./attachments.ts";
import type { Conversation } from "./conversation.ts";
import type { Event, Incarnation } from "./events.ts";
import { listingEntry } from "./listing.ts";
import type { Log } from "./log.ts";

/** The commit that fences a conversation off. It takes over whatever an earlier delete has yet to erase. */
export function tombstone({ agenda }: Conversation): Event[] {
  if (!agenda.incarnation) return [];
  const earlier = agenda.outbox.flatMap(({ job }) => (job.kind === "erase" ? job.remains : []));
  return [{ type: "deleted", remains: [...new Set(earlier), agenda.incarnation] }];
}

/** Destroys what lies behind the log's tombstone. It is safe to repeat. */
export async function erase({ store }: Runtime, log: Log, remains: readonly Incarnation[]): Promise<void> {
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
