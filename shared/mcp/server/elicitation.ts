import { CLIENT_CAPABILITIES_META_KEY, type InputRequest, isSpecType } from "@modelcontextprotocol/server";
import { decide, type Verdict } from "../../approval/decide.ts";
import { revealHidden } from "../../approval/hidden-characters.ts";
import type { ApprovalView } from "../../approval/view.ts";
import type { Approval } from "../../conversation/history.ts";
import type { Log } from "../../conversation/log.ts";
import { isRecord, type JsonObject, own } from "../../util/json.ts";
import { Problem } from "../../util/problem.ts";
import type { McpRequest } from "./call.ts";
import type { Wanted } from "./intake.ts";

const confirmation = { type: "object", properties: {} };

/** How to put an approval or a question to the client's user, if it is theirs to answer and the client can show it. */
export function elicitationFor(view: ApprovalView, request: McpRequest, fault?: string): InputRequest | undefined {
  const capabilities = own<unknown>(request.envelope, CLIENT_CAPABILITIES_META_KEY);
  const modes = isRecord(capabilities) && capabilities.elicitation;
  if (!isRecord(modes) || view.approvers.length > 0) return undefined;

  const { question, tool, caution } = view;
  const asked = question?.message ?? `Approve ${tool}?\n${JSON.stringify(view.arguments, null, 2)}`;
  const message = revealHidden([fault, caution, asked].filter(Boolean).join("\n\n"));
  const params = question?.url
    ? Boolean(modes.url) && { mode: "url", message, url: question.url }
    : Boolean(modes.form || !modes.url) && { mode: "form", message, requestedSchema: question?.schema ?? confirmation };
  // MCP's forms are flat, so not every question fits.
  const elicitation = {
    method: "elicitation/create",
    params: { ...params, ...(question?.url && { elicitationId: view.id }) },
  };
  return isSpecType.ElicitRequest(elicitation) ? ({ ...elicitation, params } as InputRequest) : undefined;
}

/** Records what the client's user said. Gives what is wrong with a form that must be filled in again. */
export async function applyResponse(
  { runtime, caller }: Wanted,
  log: Log,
  approval: Approval,
  response: unknown,
): Promise<string | undefined> {
  const { action, content } = isRecord(response) ? response : {};
  if (action !== "accept" && action !== "decline") return undefined;
  const verdict: Verdict =
    action === "accept"
      ? { decision: "approve", content: approval.question?.schema && (content as JsonObject) }
      : { decision: "deny" };
  try {
    await decide(runtime, log, approval, { via: "mcp", caller }, verdict);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (error.code === "invalid_arguments") return error.message;
    // Whoever decided first, the client hears the outcome.
    if (error.code !== "already_decided" && error.code !== "approval_expired") throw error;
  }
}
