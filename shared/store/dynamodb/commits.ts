import pMap from "p-map";
import type { ConversationKey } from "../../runtime/identity.ts";
import { randomId } from "../../util/crypto.ts";
import type { Bucket, StoredCommit } from "../store.ts";
import { type CommitItem, commitKey, commitsFrom, isErased, positionOf } from "./commit-items.ts";
import { fitsInItem, largeCommits } from "./large-commits.ts";
import { expiresInHours, shardOf } from "./schema.ts";
import { concurrency, type Key, type Table } from "./table.ts";

/** A stub keeps its position taken for far longer than Lambda keeps a process. */
const stubHours = 7 * 24;

const rememberedLogs = 1000;

interface Wake {
  wakeAt?: number;
  indexed: boolean;
}

/** The commits of all logs, one item each. */
export function commitStore(table: Table, bucket: Bucket) {
  const large = largeCommits(bucket);
  // The latest commit seen of each log, which spares an append the read of the one before it.
  const latest = new Map<string, CommitItem>();

  function remember({ pk, sk, wakeAt }: CommitItem) {
    latest.delete(pk);
    latest.set(pk, { pk, sk, wakeAt });
    if (latest.size > rememberedLogs) latest.delete(latest.keys().next().value ?? pk);
  }

  /** Undefined when the commit was erased after its item had been read. */
  async function load(item: CommitItem): Promise<StoredCommit | undefined> {
    const data = item.data ?? (await large.get(item));
    if (data !== undefined) return { position: positionOf(item), data };
    if (isErased(await table.get(item))) return undefined;
    throw new Error(`The S3 object of commit ${positionOf(item)} of ${item.pk} is missing.`);
  }

  const stub = (item: Key) =>
    table.update(item, "REMOVE #data, #writer SET #expires = :expires", {
      when: "attribute_exists(#writer)",
      values: { expires: expiresInHours(stubHours) },
    });

  return {
    async read(key: ConversationKey, from: number): Promise<StoredCommit[]> {
      const items = await commitsFrom(table, key, from);
      const last = items.at(-1);
      if (last) remember(last);
      const kept = items.filter((item) => !isErased(item));
      return (await pMap(kept, load, { concurrency })).filter((commit) => commit !== undefined);
    },

    /** The key and wake time of the commit at a position, if there is one. */
    async find(key: ConversationKey, position: number): Promise<CommitItem | undefined> {
      const wanted = commitKey(key, position);
      const known = latest.get(wanted.pk);
      return known?.sk === wanted.sk ? known : table.get(wanted);
    },

    /** The one conditional put. Says whether the position was free. */
    async put(key: ConversationKey, { position, data }: StoredCommit, { wakeAt, indexed }: Wake): Promise<boolean> {
      const writer = randomId();
      const item: CommitItem = { ...commitKey(key, position), writer, wakeAt };
      if (indexed) item.shard = shardOf(item.pk);
      if (fitsInItem(data)) item.data = data;
      else await large.put(item, data);
      // The SDK repeats a put whose reply was lost. Writing the item again would undo the sweep's entry in the index.
      const won =
        (await table.put(item, { when: "attribute_not_exists(#pk)" })) ||
        (await table.get<CommitItem>(item))?.writer === writer;
      if (won) remember(item);
      else if (item.data === undefined) await large.delete(item);
      return won;
    },

    /** Empties the items and leaves them as stubs, at which a stale writer's put still fails. */
    async erase(key: ConversationKey, position: number): Promise<void> {
      const end = commitKey(key, position);
      for await (const page of table.pages<CommitItem>({ where: "#pk = :pk AND #sk < :sk", values: end })) {
        await pMap(page, (item) => isErased(item) || stub(item), { concurrency });
      }
      await large.deleteBefore(end.pk, end.sk);
    },
  };
}
