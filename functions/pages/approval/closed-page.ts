import { html } from "hono/html";
import { textOf } from "../../../shared/conversation/content.ts";
import { type Approval, lastPermission } from "../../../shared/conversation/history.ts";
import { type Json, own, sameJson } from "../../../shared/util/json.ts";
import { deciderOf, endings } from "./endings.ts";
import { type Html, notice, type Page } from "./layout.ts";
import { askedBy, askedIn, fact, heading, section, showTime } from "./request.ts";
import { row, showText, showValue } from "./values.ts";

/** The record of an approval that is decided, expired or withdrawn. `isTooLate` when the visitor has just tried to decide. */
export function closedPage(
  approval: Approval,
  { conversation, isTooLate }: { conversation: string; isTooLate: boolean },
): Page {
  const { call, question, decision, expiresAt } = approval;
  const { tone, ofCall, ofQuestion, cause } = endings[decision?.status ?? "expired"];
  const status = question ? ofQuestion : ofCall;
  const closing =
    decision && decision.status !== "expired"
      ? fact(`${status} by`, showText(deciderOf(decision)), showTime(decision.at))
      : fact("Expired", showTime(expiresAt));
  const ran = Object.entries(decision?.arguments ?? approval.arguments);
  const answers = Object.entries(decision?.content ?? {}).map(([name, value]) => row(name, showValue(value)));

  const body = html`${heading(approval)}
    <dl class="facts">${askedBy(approval)}${closing}${askedIn(conversation)}</dl>
    ${isTooLate && notice("warn", "This changed nothing.", `It was already ${status.toLowerCase()}.`)}
    ${question ? notice(tone, `${cause}Nothing more is needed from you.`) : outcome(approval, cause)}
    ${question && html`<section><p class="question">${showText(question.message)}</p></section>`}
    ${answers.length > 0 && section("Answer", answers)}
    ${section(
      "Arguments",
      ran.map(([name, value]) => row(name, beforeAndAfter(own(approval.arguments, name), value))),
    )}
    ${decision?.reason && html`<section><h2>Reason</h2><p>${showText(decision.reason)}</p></section>`}`;
  return { title: `${status}: ${call.part.name}`, tool: call.part.name, tone, status, body };
}

/** What became of the call. Its result is the requester's, and is not shown. */
function outcome(approval: Approval, cause: string): Html {
  const { end, task } = approval.call;
  if (approval.decision?.status !== "approved") return notice("plain", `${cause}The call was not let through.`);
  if (lastPermission(approval.call) !== approval)
    return notice("warn", "This approval no longer counts.", "Something changed after it, so a new one was asked for.");
  // How a crewmate's call ended is in the crewmate's own log.
  if (task) return notice("good", "The call was let through.", "You can close this page.");
  if (!end) return notice("good", "The call is going ahead.", "You can close this page.");
  if (end.outcome === "unknown")
    return notice("warn", "The call was interrupted.", "Nobody knows yet whether it took effect.");
  if (end.outcome) return notice("warn", "The call was stopped.", showText(textOf(end.result.parts)));
  return end.result.isError ? notice("warn", "The call was made, and it failed.") : notice("good", "The call has run.");
}

function beforeAndAfter(before: Json | undefined, after: Json): Html {
  if (sameJson(before, after)) return showValue(after);
  return html`<div class="original"><small>Asked for</small>${before === undefined ? html`<i>not set</i>` : showValue(before)}</div>
    <div><small>Changed to</small>${showValue(after)}</div>`;
}
