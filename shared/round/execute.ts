import { askQuestion, editedArguments } from "../approval/policy.ts";
import type { ToolResult } from "../conversation/content.ts";
import type { Decide } from "../conversation/conversation.ts";
import type { Call } from "../conversation/history.ts";
import { interrupted } from "../conversation/outcomes.ts";
import { Order } from "../crew/order.ts";
import { OutcomeUnknownError } from "../tool/outcome-unknown.ts";
import { type Answer, isQuestion, type QuestionInit } from "../tool/question.ts";
import { errorResult } from "../tool/result.ts";
import { messageOf } from "../util/errors.ts";
import { within } from "../util/within.ts";
import { askWhileRunning } from "./ask.ts";
import type { Clearance } from "./gate.ts";
import type { Lease } from "./lease.ts";
import { pauses, type Toolbox } from "./toolbox.ts";
import { hookContext } from "./turn.ts";

/** How long a round waits, after a cancel, for a tool to say what really happened. */
const graceAfterCancel = 5000;

type Ending = { returned: unknown } | { thrown: unknown };

/** Runs a call whose start is durable, and gives the commit that records how it ended. */
export async function execute(
  round: Lease,
  toolbox: Toolbox,
  call: Call,
  clearance: Clearance,
): Promise<Decide | undefined> {
  const { clock } = round.runtime;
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
  const running = (async (): Promise<Ending | undefined> => {
    try {
      return { returned: await tool.execute(args, context) };
    } catch (thrown) {
      // An error after an abort says nothing about whether the effect took place.
      return abort.signal.aborted ? undefined : { thrown };
    }
  })();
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

const whileOpen =
  (round: Lease, call: Call, decide: Decide): Decide =>
  (conversation, now) =>
    round.isHeld() && !call.end ? decide(conversation, now) : [];

async function recordEnding(
  round: Lease,
  toolbox: Toolbox,
  { call, step, clearance }: { call: Call; step: number; clearance: Clearance },
  ending: Ending,
): Promise<Decide> {
  const { settings } = round.runtime;
  let result: ToolResult;
  try {
    if ("thrown" in ending) throw ending.thrown;
    const { returned } = ending;
    if (isQuestion(returned)) return whileOpen(round, call, askQuestion(settings, call, clearance, returned));
    if (returned instanceof Order)
      return whileOpen(round, call, (conversation) => returned.decide({ runtime: round.runtime, conversation, call }));
    result = await toolbox.resultOf(returned);
  } catch (error) {
    round.logError("tool_failed", error, { tool: call.part.name });
    if (error instanceof OutcomeUnknownError)
      return whileOpen(round, call, () => [
        interrupted(call, `got no answer (${error.message})`, clearance.tool.idempotent),
      ]);
    result = errorResult(messageOf(error));
  }
  result = await afterTool(round, toolbox, call, clearance, result);

  const edited = editedArguments(call);
  const note = edited && `The approver changed the arguments. The call ran with ${JSON.stringify(edited)}.`;
  // Whoever holds the lease by now, a real result is recorded unless the call has one or has moved on to another step.
  const isWanted = () => pauses(call).length === step && (!call.end || call.end.outcome === "unknown");
  return () => (isWanted() ? [{ type: "finished", call: call.part.id, result, note }] : []);
}

async function afterTool(
  round: Lease,
  toolbox: Toolbox,
  call: Call,
  { input }: Clearance,
  result: ToolResult,
): Promise<ToolResult> {
  const { clock, settings } = round.runtime;
  const hooks = settings.agents.get(round.conversation.history.agent)?.hooks;
  if (!hooks?.afterTool) return result;
  const { id: callId, name: tool } = call.part;
  try {
    return await within(clock, settings.limits.toolTime, async () => {
      const step = {
        ...hookContext(round, call.message),
        tool,
        callId,
        ...structuredClone({ arguments: input, result }),
      };
      const replacement = await hooks.afterTool?.(step);
      return replacement && "result" in replacement ? toolbox.resultOf(replacement.result) : result;
    });
  } catch (error) {
    round.logError("hook_failed", error, { tool });
    return errorResult("The tool did run, but its result is withheld because the afterTool hook failed.");
  }
}
