import { Problem } from "../util/problem.ts";
import type { Runtime } from "./runtime.ts";
import { userState } from "./user-state.ts";

const minute = 60_000;

/** Counts a message against its sender's allowance, which starts again a minute after the first one counted. */
export async function countMessage({ store, clock, settings }: Runtime, owner: string): Promise<void> {
  const limit = settings.limits.messagesPerMinute;
  if (limit === Number.POSITIVE_INFINITY) return;
  await userState(store.values, owner, "runtime").update<{ since: number; count: number }>("messages", (window) => {
    const now = clock.now();
    const { since, count } = window && now < window.since + minute ? window : { since: now, count: 0 };
    if (count < limit) return { since, count: count + 1 };
    throw new Problem("rate_limited", `A user may send ${limit} messages a minute (limits.messagesPerMinute).`, {
      retryAfter: Math.ceil((since + minute - now) / 1000),
    });
  });
}
