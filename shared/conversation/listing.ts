import type { ConversationKey } from "../runtime/identity.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { ListName, Page } from "../store/store.ts";
import type { Incarnation } from "./events.ts";
import type { Log } from "./log.ts";

const endOfTime = 36 ** 9 - 1;

/** Sorts an owner's conversations newest first. A reused id gets another entry. */
export function listingEntry({ owner, id }: ConversationKey, incarnation: Incarnation): string {
  return `${owner}\n${(endOfTime - incarnation.createdAt).toString(36)}${incarnation.id.slice(0, 4)}\n${id}`;
}

/**
 * Describes a page of one owner's conversations, or of everyone's. An entry is only a hint, so each is checked against
 * its log, a few at a time to bound the memory.
 */
export async function listConversations<Item>(
  runtime: Runtime,
  query: { list: ListName; owner: string | undefined; cursor?: string; limit: number },
  describe: (log: Log) => Item[] | Promise<Item[]>,
): Promise<Page<Item>> {
  const { list, owner, cursor, limit } = query;
  const page = await runtime.store.listings.list(list, { prefix: owner ? `${owner}\n` : "", cursor, limit });

  async function check(entry: string): Promise<Item[]> {
    const [entryOwner = "", , id = ""] = entry.split("\n");
    if (owner && entryOwner !== owner) return [];
    const log = await runtime.open({ owner: entryOwner, id });
    const { incarnation } = log.conversation.agenda;
    return incarnation && listingEntry(log.key, incarnation) === entry ? describe(log) : [];
  }

  const items: Item[] = [];
  const atOnce = 2;
  for (let i = 0; i < page.items.length; i += atOnce)
    for (const described of await Promise.all(page.items.slice(i, i + atOnce).map(check))) items.push(...described);
  return { items, cursor: page.cursor };
}
