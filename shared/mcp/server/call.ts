import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  inputRequired,
  ProtocolError,
  ProtocolErrorCode,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { decide, openApproval } from "../../approval/decide.ts";
import { approvalStatus } from "../../approval/decision.ts";
import { viewApproval } from "../../approval/view.ts";
import { describeTime } from "../../approval/wording.ts";
import { waitUntil } from "../../conversation/commands.ts";
import { isAnswered } from "../../conversation/due.ts";
import type { Approval, Message } from "../../conversation/history.ts";
import type { Log } from "../../conversation/log.ts";
import { sameJson } from "../../util/json.ts";
import { Problem } from "../../util/problem.ts";
import { requestsFor, verdictIn, wentToPage } from "./elicitation.ts";
import { relayProgress } from "./progress.ts";
import { failure, outcome, pending } from "./results.ts";
import { callOf, markCollected, type Order, placeOrder } from "./ticket.ts";

type Request = ServerContext["mcpReq"];

interface Standing {
  log: Log;
  message: Message;
  /** The request repeats an earlier one, and does not say so. */
  duplicate?: boolean;
  /** What the client was last asked. */
  asked?: Approval;
  /** Why its answer was not taken. */
  fault?: string;
}

/** Longer than a round lets a tool run. */
const longestRun = 15 * 60_000;
/** For a person who has gone to our page. Many clients give up on a request after a minute. */
const timeOnPage = 50_000;

/** Takes a call as far as it goes without a person: to its outcome, or to what they must be asked. */
export async function answerCall(order: Order, request: Request): Promise<CallToolResult | InputRequiredResult> {
  const { runtime, caller } = order;
  const state = request.requestState<string>();
  const standing: Standing = state === undefined ? await placeOrder(order) : await resume(order, state, request);
  const { log, message, duplicate, asked, fault } = standing;

  const openApprovalOf = () =>
    callOf(log, message)?.approvals.findLast((approval) => approvalStatus(approval, runtime.clock.now()) === "pending");
  const hasStopped = () =>
    Boolean(
      callOf(log, message)?.end ??
        message.ending ??
        (isAnswered(log.conversation.agenda, message.id) && openApprovalOf()),
    );
  const stopRelaying = relayProgress(runtime, log, { viewer: caller, turn: message }, request);
  await waitUntil(runtime, log, hasStopped, { milliseconds: longestRun, signal: request.signal }).finally(stopRelaying);

  const call = callOf(log, message);
  if (call?.end) {
    const remark = `This is the outcome of the same call made on ${describeTime(message.at)}. Nothing ran again.`;
    const result = await outcome(runtime, log, call.end, duplicate ? remark : undefined);
    if (call.approvals.length > 0 && !request.signal.aborted) await markCollected(order, call);
    return result;
  }
  const approval = openApprovalOf();
  if (!approval)
    return failure(message.ending?.error?.message ?? `The call has no outcome. See the conversation ${log.key.id}.`);

  const view = await viewApproval(runtime, log.key, approval, caller);
  // Older revisions declare their capabilities once, to a session that a stateless server does not have.
  const capabilities = (request.envelope as Record<string, ClientCapabilities> | undefined)?.[
    CLIENT_CAPABILITIES_META_KEY
  ];
  const inputRequests = capabilities && approval !== asked && requestsFor(view, capabilities);
  return inputRequests ? inputRequired({ inputRequests, requestState: view.id }) : pending(view, fault);
}

/** The state is an approval's id. It needs no signature, since it opens only what its caller may decide anyway. */
async function resume({ runtime, caller, call }: Order, state: string, request: Request): Promise<Standing> {
  const invalid = new ProtocolError(ProtocolErrorCode.InvalidParams, "Invalid or expired requestState");
  const { log, approval } = await openApproval(runtime, state, caller).catch((error) => {
    throw error instanceof Problem && error.code === "not_found" ? invalid : error;
  });
  const { message } = approval.call;
  if (log.key.owner !== caller.owner || !sameJson(message.sent.call, call)) throw invalid;

  const { inputResponses, signal } = request;
  const standing = { log, message, asked: approval };
  if (wentToPage(inputResponses))
    await waitUntil(runtime, log, () => approval.decision !== undefined, { milliseconds: timeOnPage, signal });
  const verdict = verdictIn(inputResponses, approval);
  if (!verdict) return standing;
  try {
    await decide(runtime, log, approval, { via: "mcp", caller }, verdict);
    return standing;
  } catch (error) {
    if (!(error instanceof Problem) || error.status >= 500) throw error;
    // An answer that comes again, or too late, leaves the earlier decision standing.
    return {
      ...standing,
      fault: error.code === "invalid_arguments" || error.code === "forbidden" ? error.message : undefined,
    };
  }
}
