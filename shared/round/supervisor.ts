import type { Call } from "../conversation/history.ts";
import type { Lease } from "./lease.ts";

/** How long a round waits, after a cancel, for a tool to say what really happened. */
const graceAfterCancel = 5000;

export type Supervisor = ReturnType<typeof supervise>;

/** Aborts a running call when its time is up or its turn is cancelled, and says when to stop waiting for it. */
export function supervise(round: Lease, call: Call, timeout: number) {
  const { clock } = round.runtime;
  const abort = new AbortController();
  const gaveUp = Promise.withResolvers<undefined>();
  let isOver = false;
  const isWanted = () => !isOver && !abort.signal.aborted;

  const startTimer = () =>
    clock.after(Math.min(timeout, round.timeLeft()), () => {
      abort.abort(new DOMException(`The tool ran for longer than ${timeout / 1000} s.`, "TimeoutError"));
      gaveUp.resolve(undefined);
    });
  let clearTimer = startTimer();

  // A round that only lost its lease lets the tool go on, because its result is still worth recording.
  function noticeCancel(): void {
    if (!isWanted() || !(round.isDeleted() || (round.isHeld() && call.end))) return;
    clearTimer();
    clearTimer = clock.after(graceAfterCancel, () => gaveUp.resolve(undefined));
    abort.abort(new DOMException("The turn was cancelled.", "AbortError"));
  }

  return {
    signal: abort.signal,
    isWanted,

    /** Gives what the call came to, or nothing once it has been given up on. */
    async waitFor<Result>(running: Promise<Result>): Promise<Result | undefined> {
      round.log.listeners.add(noticeCancel);
      try {
        noticeCancel();
        return await Promise.race([running, gaveUp.promise]);
      } finally {
        isOver = true;
        clearTimer();
        round.log.listeners.delete(noticeCancel);
      }
    },

    /** The time that a person takes is not the tool's, which then starts afresh. */
    async offTheClock<Result>(wait: () => Promise<Result>): Promise<Result> {
      clearTimer();
      try {
        return await wait();
      } finally {
        if (isWanted()) clearTimer = startTimer();
      }
    },
  };
}
