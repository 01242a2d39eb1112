import { Problem } from "./problem.ts";

const maxTries = 200;
const triesWithoutPause = 4;

/** Repeats a compare-and-set until it says that it won. Each loss means that another writer made progress. */
export async function retryWhileContended(attempt: (isRetry: boolean) => Promise<boolean>): Promise<void> {
  for (let tries = 0; tries < maxTries; tries++) {
    if (await attempt(tries > 0)) return;
    if (tries >= triesWithoutPause)
      await new Promise((resolve) => setTimeout(resolve, Math.random() * Math.min(tries * 2, 50)));
  }
  throw new Problem("unavailable", "Too many writers are changing this at once. Try again.", { retryAfter: 1 });
}
