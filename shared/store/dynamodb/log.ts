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

/** What a round under way in this process has written. */
interface Round {
  first?: number;
  last?: { position: number; wakeAt?: number };
  published?: boolean;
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
      if (round) {
        round.first ??= position;
        if (position > (round.last?.position ?? -1)) round.last = { position, wakeAt };
      } else if (wakeAt !== previous?.wakeAt || !covered) {
        await wake(key, wakeAt);
      }
      if (previous?.wakeAt !== undefined && !covered) await leaveIndex(table, previous).catch(warn);
      return true;
    },

    async erase(key, position) {
      await commits.erase(key, position);
      await live.clear(key);
    },

    publish(key, chunk) {
      const round = rounds.get(keyToText(key));
      if (round) round.published = true;
      return live.publish(key, chunk);
    },
  };

  /**
   * Runs a round and sends one message at its end, for its last wake time. The earlier ones are only the expiry of
   * its lease, which matters if the process dies, and then the sweep finds it.
   */
  async function duringRound(key: ConversationKey, run: () => Promise<unknown>): Promise<void> {
    if (rounds.has(keyToText(key))) return void (await run());
    const round: Round = {};
    rounds.set(keyToText(key), round);
    try {
      await run();
    } finally {
      rounds.delete(keyToText(key));
      await wake(key, round.last?.wakeAt);
      // A round streams on for a moment after its conversation was erased.
      if (round.published && round.first !== undefined && (await commits.isErased(key, round.first))) {
        await live.clear(key);
      }
    }
  }

  return { log, duringRound };
}
