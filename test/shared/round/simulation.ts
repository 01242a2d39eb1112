import { setImmediate as nextTick } from "node:timers/promises";
import { runRound } from "../../../shared/round/round.ts";
import { keyToText } from "../../../shared/runtime/identity.ts";
import { createRuntime } from "../../../shared/runtime/runtime.ts";
import { memoryStore } from "../../../shared/store/memory.ts";
import { Problem } from "../../../shared/util/problem.ts";

/**
 * Many processes on one store, in an order that the test chooses. Each stops at every store operation, model call and tool
 * run until it is released. A killed process is never released again, and its timers never fire.
 */
export function simulate(appFor) {
  const wakes = new Map();
  const store = memoryStore((key, at) => wakes.set(keyToText(key), { key, at }));
  const stopped = [];
  const timers = new Set<{ at: number; callback(): void; process: { isAlive: boolean } }>();
  const errors = [];
  let now = 1_800_000_000_000;
  let running = 0;

  function spawn(task) {
    const process = { isAlive: true };
    const stop = (effect) => new Promise((resolve) => process.isAlive && stopped.push({ process, effect, resolve }));
    const stopping = (part, names) => ({
      ...part,
      ...Object.fromEntries(names.map((name) => [name, (...args) => stop(() => part[name](...args))])),
    });
    const runtime = createRuntime(appFor(stop), {
      name: "memory",
      env: { TOOLROUND_SECRET: "secret" },
      store: {
        ...store,
        log: stopping(store.log, ["read", "append", "erase"]),
        listings: stopping(store.listings, ["add", "remove"]),
      },
      clock: {
        now: () => now,
        after(milliseconds, callback) {
          const timer = { at: now + milliseconds, callback, process };
          timers.add(timer);
          return () => timers.delete(timer);
        },
      },
      log: (line) => line.level === "error" && !line.error.includes("took longer") && errors.push(line),
    });
    running++;
    task(runtime)
      .catch((error) => error instanceof Problem || errors.push(error))
      .finally(() => process.isAlive && running--);
  }

  async function release(index, kill = undefined) {
    const [next] = stopped.splice(index % Math.max(stopped.length, 1), 1);
    if (!next?.process.isAlive) return;
    const result = kill === "before" ? undefined : await next.effect();
    if (kill) {
      next.process.isAlive = false;
      running--;
    } else next.resolve(result);
  }

  function advance(milliseconds) {
    now += milliseconds;
    for (const timer of [...timers])
      if (timer.at <= now && timers.delete(timer) && timer.process.isAlive) timer.callback();
  }

  const wake = (index) => {
    const { key } = [...wakes.values()][index % wakes.size] ?? {};
    if (key) spawn((runtime) => runRound(runtime, key));
  };

  /** Lets everything finish, with no help but the stored wake times. Says whether it came to rest. */
  async function drain() {
    for (let steps = 0; steps < 20_000; steps++) {
      await nextTick();
      if (stopped.length > 0) await release(0);
      else if (running > 0) await new Promise((resolve) => setTimeout(resolve, 1));
      else {
        const times = [...wakes.values()].map(({ at }) => at ?? Number.POSITIVE_INFINITY);
        const earliest = Math.min(...times);
        if (earliest === Number.POSITIVE_INFINITY) return true;
        advance(Math.max(earliest - now, 0));
        wake(times.indexOf(earliest));
      }
    }
    return false;
  }

  /** Reads the store directly, as no process does. */
  const observer = createRuntime(appFor(undefined), { name: "memory", env: {}, store });
  const isRunning = () => running > 0;
  return { store, wakes, errors, observer, spawn, release, advance, wake, drain, isRunning, now: () => now };
}
