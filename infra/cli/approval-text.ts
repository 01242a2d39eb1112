import { styleText } from "node:util";
import { revealHidden } from "../../shared/approval/hidden-characters.ts";
import type { ApprovalView, UnknownCallView } from "../../shared/approval/view.ts";
import { describeTime } from "../../shared/approval/wording.ts";
import { isRecord, type JsonObject } from "../../shared/util/json.ts";

// Approvals for a terminal. Control characters are spelled out, not dropped, so that the reader sees what would run.

type Row = [label: string, text: string | undefined];

function block(title: string, rows: Row[], stream: NodeJS.WriteStream = process.stdout): string {
  const lines = rows.flatMap(([label, text]) => {
    const indented = revealHidden(text ?? "").replace(/\r?\n/g, `\n${" ".repeat(15)}`);
    return indented ? `  ${styleText("dim", label.padEnd(12), { stream })} ${indented}` : [];
  });
  return [styleText("bold", revealHidden(title), { stream }), ...lines].join("\n");
}

const valuesText = (values: JsonObject | undefined): string =>
  Object.entries(values ?? {})
    .map(([name, value]) => `${/^[\w.-]+$/.test(name) ? name : JSON.stringify(name)}: ${JSON.stringify(value)}`)
    .join("\n");

function requestRows(approval: ApprovalView): Row[] {
  const { question } = approval;
  return [
    ["Tool", approval.description],
    ["Arguments", valuesText(approval.arguments)],
    ["Take care", approval.caution],
    ["Question", question?.message],
    ["Visit", question?.url && URL.parse(question.url)?.href],
  ];
}

/** `brief` is for a person at a prompt, which is on standard error. */
export function approvalText(approval: ApprovalView, { brief = false } = {}): string {
  const { question, decision, notifications = [], conversation } = approval;
  if (brief)
    return block(`${approval.tool} ${question ? "asks" : "needs approval"}`, requestRows(approval), process.stderr);
  const fields = question?.schema?.properties;
  const decider = decision && `${decision.by}${decision.identity ? ` (${decision.identity})` : ""}`;
  const receipts = notifications.map(
    ({ approver, status, error }) => `${approver}: ${status}${error ? ` (${error})` : ""}`,
  );
  return block(`${approval.tool}: ${question ? "question " : ""}${approval.status}`, [
    ["Id", approval.id],
    ...requestRows(approval),
    ["Form", isRecord(fields) ? valuesText(fields as JsonObject) : undefined],
    ["Editable", decision ? undefined : approval.editable?.join(", ")],
    ["Requested", `by ${approval.requester} in ${conversation.id}, ${describeTime(approval.requestedAt)}`],
    ["Approvers", approval.approvers.join(", ") || "the requester"],
    ["Notified", receipts.join("\n")],
    ["Expires", decision ? undefined : describeTime(approval.expiresAt)],
    ["Decided", decision && `by ${decider} via ${decision.via}, ${describeTime(decision.at)}`],
    ["Changed to", valuesText(decision?.arguments)],
    ["Answer", valuesText(decision?.content)],
    ["Reason", decision?.reason],
  ]);
}

export const unknownCallText = (call: UnknownCallView): string =>
  block(`${call.tool}: outcome unknown`, [
    ["Id", call.id],
    ["Arguments", valuesText(call.arguments)],
    ["Requested", `by ${call.requester} in ${call.conversation.id}`],
    ["Next", "Find out whether it took effect, then: toolround approvals settle ID happened|not-happened"],
  ]);
