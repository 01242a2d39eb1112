import type { WatchCursor } from "./store.ts";

/** The live data of one conversation and those who wait on it, for adapters that keep the log in one process. */
export class Watchers {
  #round = -1;
  #chunks: string[] = [];
  readonly #waiting: (() => void)[] = [];
  readonly #signals = new WeakSet<AbortSignal>();

  publish({ round, index, data }: { round: number; index: number; data: string }): void {
    if (round > this.#round) this.clear(round);
    if (round !== this.#round || index !== this.#chunks.length) return;
    this.#chunks.push(data);
    this.notify();
  }

  clear(round = -1): void {
    this.#round = round;
    this.#chunks = [];
  }

  notify(): void {
    for (const wake of this.#waiting.splice(0)) wake();
  }

  /** `end` is the log's next position. */
  async watch({ position, live }: WatchCursor, end: number, signal: AbortSignal): Promise<string[]> {
    const unseen = () => (live?.round === this.#round ? this.#chunks.slice(live.from) : []);
    if (end > position || signal.aborted || unseen().length > 0) return unseen();
    // A client watches again after each commit, and listeners are costly. Waking the others too is harmless.
    if (!this.#signals.has(signal)) signal.addEventListener("abort", () => this.notify());
    this.#signals.add(signal);
    await new Promise<void>((wake) => this.#waiting.push(wake));
    return unseen();
  }
}
