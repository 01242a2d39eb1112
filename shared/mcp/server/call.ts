import type { CallToolResult, InputRequiredResult, ServerContext } from "@modelcontextprotocol/server";
import { approvalStatus } from "../../approval/decision.ts";
import { viewApproval } from "../../approval/view.ts";
import { follow } from "../../conversation/follow.ts";
import type { Approval } from "../../conversation/history.ts";
import { isRecord, own } from "../../util/json.ts";
import { applyResponse, elicitationFor } from "./elicitation.ts";
import { callOf, type Intake, intake, type Wanted } from "./intake.ts";
import { failure, stillRunning, toCallResult, waitingFor } from "./result.ts";

export type McpRequest = ServerContext["mcpReq"];

/** Most clients give up after a minute, and would then not learn that the call goes on. */
const longestWait = 50_000;

/** Takes a call as far as it goes without a person, and says where it stands. */
export async function answerCall(wanted: Wanted, request: McpRequest): Promise<CallToolResult | InputRequiredResult> {
  const { runtime, caller } = wanted;
  const key = request._meta?.["toolround/idempotencyKey"];
  const taken = await intake(wanted, { state: request.requestState<string>(), key: key ? String(key) : undefined });
  const pending = (): Approval | undefined =>
    callOf(taken)?.approvals.find((approval) => approvalStatus(approval, runtime.clock.now()) === "pending");

  const asked = pending();
  const response = asked && own(request.inputResponses, asked.id);
  const fault = asked && response ? await applyResponse(wanted, taken.log, asked, response) : undefined;
  await attend(wanted, taken, request);

  const call = callOf(taken);
  const isHeard = !request.signal.aborted;
  if (call?.end) {
    const result = await toCallResult(runtime, taken.log, call.end);
    await taken.keep(!isHeard || call.end.outcome === "unknown");
    return result;
  }
  const isGone = taken.log.conversation.history.messages.get(taken.message.id) !== taken.message;
  const isOver = isGone || taken.message.ending !== undefined;
  await taken.keep(!isOver);
  if (isOver) return failure("The call was stopped before it gave a result.");

  const approval = pending();
  if (!approval) return stillRunning(wanted.call.name);
  const view = await viewApproval(runtime, taken.log.key, approval, caller);
  // Someone who dismissed the form is not shown it again at once.
  const isDismissed = approval === asked && response && !fault;
  const elicitation = isDismissed ? undefined : elicitationFor(view, request, fault);
  if (!elicitation) return waitingFor(view);
  return {
    resultType: "input_required",
    inputRequests: { [approval.id]: elicitation },
    requestState: taken.log.key.id,
  };
}

/** Waits until the call ends or pauses, passing its progress on. */
async function attend({ runtime, caller }: Wanted, { log, message }: Intake, request: McpRequest): Promise<void> {
  const timeUp = new AbortController();
  const clearTimer = runtime.clock.after(longestWait, () => timeUp.abort());
  const signal = AbortSignal.any([timeUp.signal, request.signal]);
  const progressToken = request._meta?.progressToken;
  let last = -1;
  try {
    for await (const batch of follow(runtime, log, { viewer: caller, signal, turn: message })) {
      for (const { event } of batch) {
        if (event.type !== "progress" || progressToken === undefined) continue;
        const params = { progressToken, ...progressOf(event.update, last) };
        last = params.progress;
        await request.notify({ method: "notifications/progress", params });
      }
    }
  } finally {
    clearTimer();
  }
}

/** MCP wants a number that only grows, and a tool may report anything. */
function progressOf(update: unknown, last: number) {
  const { progress, total, message } = isRecord(update) ? update : { progress: update, message: update };
  const isMeasured = typeof progress === "number" && progress > last;
  return {
    progress: isMeasured ? progress : last + 1,
    total: isMeasured && typeof total === "number" ? total : undefined,
    message: typeof message === "string" ? message : isMeasured ? undefined : JSON.stringify(update),
  };
}
