import { type ConversationKey, keyToText } from "../../runtime/identity.ts";
import type { Bucket, LogStore } from "../store.ts";
import { commitStore } from "./commits.ts";
import { liveData } from "./live.ts";
import type { Table } from "./table.ts";
import { isNear, leaveIndex, type SendWake } from "./wake-index.ts";

interface LogParts {
  table: Table;
  bucket: Bucket;
  send: SendWake;
  now(): number;
  /** Hears of a failure that the sweep will repair. */
  warn(error: unknown): void;
}

/** The last commit of a round that is under way in this process. */
interface Round {
  position: number;
  wakeAt?: number;
}

export function dynamoLog({ table, bucket, send, now, warn }: LogParts) {
  const commits = commitStore(table, bucket);
  const live = liveData(table);
  const rounds = new Map<string, Round>();

  async function wake(key: ConversationKey, wakeAt: number | undefined) {
    if (isNear(wakeAt, now())) await send(key, wakeAt).catch(warn);
  }

  const log: LogStore = {
    read: commits.read,
    publish: live.publish,
    watch: live.watch,
    liveInterval: 150,

    async append(key, commit, wakeAt) {
      const { position } = commit;
      const previous = position > 0 ? await commits.find(key, position - 1) : undefined;
      if (position > 0 && !previous) return false;
      // While the wake time stays near, the next sweep looks at this conversation anyway.
      const covered = isNear(previous?.wakeAt, now());
      if (!(await commits.put(key, commit, { wakeAt, indexed: wakeAt !== undefined && !covered }))) return false;

      const round = rounds.get(keyToText(key));
      if (round && position > round.position) Object.assign(round, { position, wakeAt });
      if (!round && !(covered && wakeAt === previous?.wakeAt)) await wake(key, wakeAt);
      if (previous?.wakeAt !== undefined && !covered) await leaveIndex(table, previous).catch(warn);
      return true;
    },

    async erase(key, position) {
      await commits.erase(key, position);
      await live.clear(key);
    },
  };

  /**
   * Runs a round and sends one message at its end, for its last wake time. The earlier ones are only the expiry of
   * its lease, which matters if the process dies, and then the sweep finds it. Says whether the round committed.
   */
  async function duringRound(key: ConversationKey, run: () => Promise<unknown>): Promise<boolean> {
    if (rounds.has(keyToText(key))) return run().then(() => false);
    const round: Round = { position: -1 };
    rounds.set(keyToText(key), round);
    try {
      await run();
      return round.position >= 0;
    } finally {
      rounds.delete(keyToText(key));
      await wake(key, round.wakeAt);
    }
  }

  const wakeTimeAt = async (key: ConversationKey, position: number) => (await commits.find(key, position))?.wakeAt;

  return { log, duringRound, wakeTimeAt };
}
