import type { Decide } from "../conversation/conversation.ts";
import type { Call } from "../conversation/history.ts";
import { interrupted } from "../conversation/outcomes.ts";
import { traced } from "../runtime/telemetry.ts";
import { askerFor } from "./ask.ts";
import type { Clearance } from "./gate.ts";
import type { Lease } from "./lease.ts";
import { type Ending, recordEnding, whileOpen } from "./record-ending.ts";
import { toolSpan } from "./spans.ts";
import { supervise } from "./supervisor.ts";
import { pauses, type Toolbox } from "./toolbox.ts";

/** Runs a call whose start is durable, and gives the commit that records how it ended. */
export async function execute(round: Lease, toolbox: Toolbox, call: Call, clearance: Clearance): Promise<Decide> {
  const { tool, args, deps, input } = clearance;
  const timeout = Math.min(clearance.timeout, round.timeLeft());
  const supervisor = supervise(round, call, timeout);
  const context = toolbox.contextFor(call, deps, supervisor.signal, askerFor(round, call, clearance, supervisor));
  const step = pauses(call).length;
  const record = (ending: Ending) => recordEnding(round, toolbox, { call, step, clearance }, ending);

  async function run(): Promise<Ending | undefined> {
    try {
      return { returned: await tool.execute(args, context) };
    } catch (thrown) {
      // An error after an abort says nothing about whether the effect took place.
      return supervisor.signal.aborted ? undefined : { thrown };
    }
  }
  const running = traced(round.runtime.settings.telemetry, () => toolSpan(round, call, input), run);
  const ending = await supervisor.waitFor(running);
  if (ending) return record(ending);

  // If the tool does come back while this process lives, its result settles the unknown outcome.
  running
    .then(async (late) => late && round.commit(await record(late)))
    .catch((error) => round.logError("late_result_lost", error, { tool: call.part.name }));
  return whileOpen(round, call, () => [interrupted(call, `timed out at ${timeout / 1000} s`, tool.idempotent)]);
}
