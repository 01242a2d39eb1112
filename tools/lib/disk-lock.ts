import type { ToolContext } from "toolround";
import { type Disk, diskOf } from "./files.ts";

type Lock = { holder: string; until: number };

const LOCK = "disk_lock";
/** A lock that is not renewed ends by itself, so a crash blocks nobody for long. */
const LIFETIME = 30_000;
const RENEW_AFTER = 2000;
const LONGEST_WAIT = LIFETIME + 5000;

/**
 * Runs a change while no other that came through here, in any conversation of the user, is running. A bucket cannot
 * delete conditionally, so only a lock keeps a move from dropping an edit made between its copy and its delete.
 */
export async function alone<Result>(context: ToolContext, change: (disk: Disk) => Promise<Result>): Promise<Result> {
  const { state, signal } = context;
  const disk = diskOf(context);
  const holder = crypto.randomUUID();
  let claimedAt = 0;

  async function claim(mayTake: (lock: Lock | undefined) => boolean): Promise<boolean> {
    signal.throwIfAborted();
    claimedAt = Date.now();
    const mine = { holder, until: claimedAt + LIFETIME };
    if (!mayTake(await state.get<Lock>(LOCK))) return false;
    return (await state.update<Lock>(LOCK, (lock) => (mayTake(lock) ? mine : lock)))?.holder === holder;
  }

  const giveUpAt = Date.now() + LONGEST_WAIT;
  while (!(await claim((lock) => !lock || lock.until < Date.now() || lock.holder === holder))) {
    if (Date.now() > giveUpAt) throw new Error("Another change to the files is still running. Nothing was done.");
    await new Promise((resolve) => setTimeout(resolve, 50 + 150 * Math.random()));
  }

  const whileHeld =
    <Args extends unknown[], Value>(write: (...args: Args) => Promise<Value>) =>
    async (...args: Args) => {
      const isHeld = Date.now() - claimedAt < RENEW_AFTER || (await claim((lock) => lock?.holder === holder));
      if (!isHeld) throw new Error("The change stalled and was stopped, perhaps part way. Look at the files again.");
      return write(...args);
    };
  try {
    return await change({
      ...disk,
      put: whileHeld(disk.put),
      create: whileHeld(disk.create),
      delete: whileHeld(disk.delete),
    });
  } finally {
    // The outcome of the change stands, even if the lock is left to end by itself.
    await state.update<Lock>(LOCK, (lock) => (lock?.holder === holder ? undefined : lock)).catch(() => {});
  }
}
