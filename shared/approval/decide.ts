import type { Decision } from "../conversation/events.ts";
import type { Approval } from "../conversation/history.ts";
import type { Log } from "../conversation/log.ts";
import { settledByOperator } from "../conversation/outcomes.ts";
import type { Caller, ConversationKey } from "../runtime/identity.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { validateArguments, validateValue } from "../tool/arguments.ts";
import { type JsonObject, own, sameJson } from "../util/json.ts";
import { Problem } from "../util/problem.ts";
import { approvalStatus, decisionEvents } from "./decision.ts";
import { readToken } from "./link.ts";
import { parseReference } from "./reference.ts";
import { shownArguments } from "./shown-arguments.ts";
import { viewApproval } from "./view.ts";

/** An authenticated caller, or whoever holds a verified link. */
export type Decider =
  { via: "api" | "chat" | "mcp"; caller: Caller } | { via: "link"; approver: string | undefined; identity?: string };

export interface Verdict {
  decision: "approve" | "deny";
  /** Changes to `editable` fields. Fields left out keep their values. */
  arguments?: JsonObject;
  /** The filled-in form of a question. */
  content?: JsonObject;
  reason?: string;
}

/** Of a reason or a note, in characters. */
export const longestRemark = 2000;

const noSuchApproval = () => new Problem("not_found", "There is no such approval.");

/** To an end user, another's approval looks like one that does not exist. */
export function locateApproval(reference: string, viewer?: Caller): { key: ConversationKey; id: string } {
  const target = parseReference(reference);
  if (!target || (viewer && viewer.kind !== "operator" && viewer.owner !== target.key.owner)) throw noSuchApproval();
  return target;
}

export async function openApproval(
  runtime: Runtime,
  reference: string,
  viewer?: Caller,
): Promise<{ log: Log; approval: Approval }> {
  const target = locateApproval(reference, viewer);
  const log = await runtime.open(target.key);
  const approval = log.conversation.history.approvals.get(target.id);
  // A crewmate's approval is decided where it is mirrored, in its lead's conversation.
  if (!approval || log.conversation.history.member) throw noSuchApproval();
  return { log, approval };
}

/** The approval behind a link. Taking an approver out of the config ends their links. */
export async function openLink(
  runtime: Runtime,
  token: string,
): Promise<{ log: Log; approval: Approval; approver: string | undefined }> {
  const grant = await readToken(runtime.env, token);
  if (!grant || (grant.approver !== undefined && !own(runtime.settings.approvers, grant.approver)))
    throw noSuchApproval();
  return { ...(await openApproval(runtime, grant.reference)), approver: grant.approver };
}

/** Records the first decision. A later one is refused with the approval as it stands. */
export async function decide(
  runtime: Runtime,
  log: Log,
  approval: Approval,
  decider: Decider,
  verdict: Verdict,
): Promise<void> {
  const by = authorize(approval, decider);
  const isPending = () => approvalStatus(approval, runtime.clock.now()) === "pending";
  const decision: Decision = {
    status: verdict.decision === "approve" ? "approved" : "denied",
    by,
    identity: decider.via === "link" ? decider.identity : undefined,
    via: decider.via,
    reason: verdict.reason?.trim().toWellFormed() || undefined,
    ...(verdict.decision === "approve" && isPending() && (await checkInput(runtime, approval, verdict))),
  };
  const commit = await log.commit(({ history }) => {
    if (history.approvals.get(approval.id) !== approval) throw noSuchApproval();
    return isPending() ? decisionEvents(approval, decision) : [];
  });
  if (commit) return;
  const view = await viewApproval(runtime, log.key, approval, decider.via === "link" ? undefined : decider.caller);
  if (view.status === "expired")
    throw new Problem("approval_expired", `This approval expired at ${view.expiresAt}.`, { approval: view });
  throw new Problem("already_decided", `This approval is already ${view.status}.`, { approval: view });
}

/** Gives the name under which the decision goes on record. */
function authorize({ approvers, call }: Approval, decider: Decider): string {
  const requester = call.message.sent.caller.owner;
  if (decider.via === "link") {
    if (decider.approver === undefined && approvers.length === 0) return requester;
    if (decider.approver !== undefined && approvers.includes(decider.approver)) return `approver:${decider.approver}`;
  } else {
    const { caller, via } = decider;
    // A chat or an MCP client relays what its own user says, even when it holds the operator's key.
    if (caller.kind === "operator" && via === "api") return caller.owner;
    if (approvers.length === 0 && caller.owner === requester) return caller.owner;
  }
  throw new Problem(
    "forbidden",
    `This is for ${approvers.length > 0 ? approvers.join(" or ") : "the requester"} to decide.`,
  );
}

async function checkInput(
  runtime: Runtime,
  approval: Approval,
  verdict: Verdict,
): Promise<Pick<Decision, "arguments" | "content">> {
  const invalid = (detail: string) => new Problem("invalid_arguments", detail);
  const changes = Object.entries(verdict.arguments ?? {}).filter(
    ([name, value]) => !sameJson(value, own(approval.arguments, name)),
  );
  const [fixed] = changes.find(([name]) => !approval.editable?.includes(name)) ?? [];
  if (fixed !== undefined)
    throw invalid(
      `${JSON.stringify(fixed)} cannot be changed. Editable: ${approval.editable?.join(", ") ?? "nothing"}.`,
    );

  const schema = approval.question?.schema;
  if (schema) {
    const content = verdict.content ?? {};
    const checked = await validateValue(schema, content);
    if ("error" in checked) throw invalid(checked.error);
    return { content };
  }
  if (verdict.content) throw invalid("`content` is only for a question that has a form.");
  if (changes.length === 0) return {};

  const edited = { ...approval.arguments, ...Object.fromEntries(changes) };
  const entry = runtime.findTool(approval.call.part.name);
  if (!entry?.load) throw invalid("The tool is no longer deployed, so changed arguments cannot be checked.");
  const tool = await entry.load();
  const checked = await validateArguments(tool, entry.schema, edited);
  if ("error" in checked) throw invalid(checked.error);
  return { arguments: await shownArguments(tool, entry.schema, edited, checked.value) };
}

/** Records what the operator found out about a call whose outcome was unknown. The model is told with the next message. */
export async function settleCall(
  runtime: Runtime,
  reference: string,
  finding: { happened: boolean; note?: string },
): Promise<void> {
  const target = parseReference(reference);
  const noSuchCall = new Problem("not_found", "There is no such call.");
  if (!target) throw noSuchCall;
  const log = await runtime.open(target.key);
  await log.commit(({ history }) => {
    const call = history.calls.get(target.id);
    if (!call) throw noSuchCall;
    if (call.end?.outcome !== "unknown") throw new Problem("conflict", "The outcome of this call is not unknown.");
    return [settledByOperator(call, finding)];
  });
}
