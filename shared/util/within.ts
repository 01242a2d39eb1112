import type { Clock } from "../runtime/platform.ts";

/** Bounds code that is not ours, which could otherwise hold the lease for ever. */
export async function within<Result>(
  clock: Clock,
  milliseconds: number,
  task: (signal: AbortSignal) => Result,
): Promise<Awaited<Result>> {
  const timeout = new AbortController();
  const expired = Promise.withResolvers<never>();
  const clearTimer = clock.after(milliseconds, () => {
    const error = new DOMException(`It took longer than ${milliseconds / 1000} s.`, "TimeoutError");
    expired.reject(error);
    timeout.abort(error);
  });
  try {
    return await Promise.race([task(timeout.signal), expired.promise]);
  } finally {
    clearTimer();
  }
}
