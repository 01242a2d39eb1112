import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** Reads what a process has used from Linux's /proc. */
export function meterOf(pid) {
  const proc = (file) => readFileSync(`/proc/${pid}/${file}`, "utf8");
  const threads = () => readdirSync(`/proc/${pid}/task`).map((id) => proc(`task/${id}/schedstat`));
  const used = () => threads().reduce((sum, stat) => sum + Number.parseInt(stat, 10), 0) / 1e6;
  return {
    pid,
    /** CPU milliseconds of all threads so far, once the work that outlasts a response is over too. */
    async cpu() {
      for (let before = used(); ; before = used()) {
        await sleep(4);
        if (used() === before && / S /.test(proc("stat"))) return before;
      }
    },
    peakMegabytes: () => Number(/VmHWM:\s*(\d+)/.exec(proc("status"))[1]) / 1024,
  };
}
