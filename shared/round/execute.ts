import type { Decide } from "../conversation/conversation.ts";
import type { Call } from "../conversation/history.ts";
import { interrupted } from "../conversation/outcomes.ts";
import { traced } from "../runtime/telemetry.ts";
import type { Answer, QuestionInit } from "../tool/question.ts";
import { askWhileRunning } from "./ask.ts";
import type { Clearance } from "./gate.ts";
import type { Lease } from "./lease.ts";
import { type Ending, recordEnding, whileOpen } from "./record-ending.ts";
import { toolSpan } from "./spans.ts";
import { pauses, type Toolbox } from "./toolbox.ts";

/** How long a round waits, after a cancel, for a tool to say what really happened. */
const graceAfterCancel = 5000;

/** Runs a call whose start is durable, and gives the commit that records how it ended. */
export async function execute(
  round: Lease,
  toolbox: Toolbox,
  call: Call,
  clearance: Clearance,
): Promise<Decide | undefined> {
  const { clock, settings } = round.runtime;
  const { tool, args, deps } = clearance;
  const abort = new AbortController();
  const gaveUp = Promise.withResolvers<undefined>();

  const timeout = Math.min(clearance.timeout, round.timeLeft());
  const startTimer = () =>
    clock.after(Math.min(timeout, round.timeLeft()), () => {
      abort.abort(new DOMException(`The tool ran for longer than ${timeout / 1000} s.`, "TimeoutError"));
      gaveUp.resolve(undefined);
    });
  let clearTimer = startTimer();
  let isOver = false;
  // Questions are put one at a time, and the time that a person takes is not the tool's.
  let asked: Promise<unknown> = Promise.resolve();
  const ask = (init: QuestionInit) => {
    const answer = asked.then(async (): Promise<Answer> => {
      if (isOver || abort.signal.aborted) return { action: "cancel" };
      clearTimer();
      return askWhileRunning(round, call, clearance, init).finally(() => {
        if (!isOver && !abort.signal.aborted) clearTimer = startTimer();
      });
    });
    asked = answer.catch(() => {});
    return answer;
  };
  // A round that only lost its lease lets the tool go on, because its result is still worth recording.
  const checkWanted = () => {
    if (abort.signal.aborted || !(round.isDeleted() || (round.isHeld() && call.end))) return;
    clearTimer();
    clearTimer = clock.after(graceAfterCancel, () => gaveUp.resolve(undefined));
    abort.abort(new DOMException("The turn was cancelled.", "AbortError"));
  };

  const step = pauses(call).length;
  const context = toolbox.contextFor(call, deps, abort.signal, ask);
  round.log.listeners.add(checkWanted);
  async function run(): Promise<Ending | undefined> {
    try {
      return { returned: await tool.execute(args, context) };
    } catch (thrown) {
      // An error after an abort says nothing about whether the effect took place.
      return abort.signal.aborted ? undefined : { thrown };
    }
  }
  const running = traced(settings.telemetry, () => toolSpan(round, call, clearance.input), run);
  checkWanted();
  const ending = await Promise.race([running, gaveUp.promise]);
  isOver = true;
  clearTimer();
  round.log.listeners.delete(checkWanted);

  const record = (late: Ending) => recordEnding(round, toolbox, { call, step, clearance }, late);
  if (ending) return record(ending);
  // If the tool does come back while this process lives, its result settles the unknown outcome.
  running
    .then(async (late) => late && round.commit(await record(late)))
    .catch((error) => round.logError("late_result_lost", error, { tool: call.part.name }));
  return whileOpen(round, call, () => [interrupted(call, `timed out at ${timeout / 1000} s`, tool.idempotent)]);
}
