import { askQuestion, editedArguments } from "../approval/policy.ts";
import type { ToolResult } from "../conversation/content.ts";
import type { Decide } from "../conversation/conversation.ts";
import type { Call } from "../conversation/history.ts";
import { interrupted } from "../conversation/outcomes.ts";
import { Order } from "../crew/order.ts";
import { redact } from "../runtime/redact.ts";
import { OutcomeUnknownError } from "../tool/outcome-unknown.ts";
import { isQuestion } from "../tool/question.ts";
import { errorResult } from "../tool/result.ts";
import { messageOf } from "../util/errors.ts";
import { within } from "../util/within.ts";
import type { Clearance } from "./gate.ts";
import type { Lease } from "./lease.ts";
import { pauses, type Toolbox } from "./toolbox.ts";
import { hookContext } from "./turn.ts";

export type Ending = { returned: unknown } | { thrown: unknown };

/** Only the round that holds the lease may pause a call or give up on it. */
export const whileOpen =
  (round: Lease, call: Call, decide: Decide): Decide =>
  (conversation, now) =>
    round.isHeld() && !call.end ? decide(conversation, now) : [];

/** The commit for what a tool returned or threw. */
export async function recordEnding(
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
    const reason = redact(round.runtime.env, messageOf(error));
    if (error instanceof OutcomeUnknownError)
      return whileOpen(round, call, () => [interrupted(call, `got no answer (${reason})`, clearance.tool.idempotent)]);
    result = errorResult(reason);
  }
  result = await afterTool(round, toolbox, call, clearance, result);

  const edited = editedArguments(call);
  const note = edited && `The approver changed the arguments. The call ran with ${JSON.stringify(edited)}.`;
  // Whoever holds the lease by now, a real result is recorded unless the call has one or has moved on to another step.
  const isWanted = () =>
    pauses(call).length === step && (!call.end || call.end.outcome === "unknown" || call.end.outcome === "interrupted");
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
