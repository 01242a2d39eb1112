import { html } from "hono/html";
import { longestRemark } from "../../../shared/approval/decide.ts";
import { fieldsOf, hintFor } from "../../../shared/approval/fields.ts";
import { holdsHidden } from "../../../shared/approval/hidden-characters.ts";
import type { Approval } from "../../../shared/conversation/history.ts";
import type { Problem } from "../../../shared/util/problem.ts";
import { type Draft, fieldRow, textArea } from "./inputs.ts";
import { type Html, notice, type Page } from "./layout.ts";
import { askedBy, askedIn, fact, heading, section, showTime } from "./request.ts";
import { row, showText, showValue } from "./values.ts";

interface Visit {
  conversation: string;
  now: number;
  decider: string | undefined;
  form: URLSearchParams | undefined;
  problem: Problem | undefined;
}

export function pendingPage(approval: Approval, { conversation, now, decider, form, problem }: Visit): Page {
  const { question, caution, expiresAt, call } = approval;
  const [yes, no] = question ? [question.url ? "I have done this" : "Send", "Decline"] : ["Approve", "Deny"];
  const reasonAttributes = html`id="reason" name="reason" rows="2" maxlength="${longestRemark}" aria-describedby="reason-notes"`;
  // The Enter key presses a form's first button, so that one decides nothing.
  const body = html`${heading(approval)}
    <dl class="facts">${askedBy(approval)}${fact("Expires", timeLeft(expiresAt - now), showTime(expiresAt))}${askedIn(conversation)}</dl>
    ${problem && notice("bad", "Nothing is decided yet.", showText(problem.message))}
    ${form && !problem && notice("plain", "Nothing is decided yet.", `Choose “${yes}” or “${no}” below.`)}
    ${caution && notice("warn", "Take care.", caution)}
    ${holdsHidden(approval.arguments) && notice("warn", "There are hidden characters.", "Each is marked below with its code.")}
    <form method="post" autocomplete="off">
      <button class="unseen" name="decision" value="later" formnovalidate tabindex="-1" aria-hidden="true"></button>
      ${details(approval, { form, faults: problem?.message.split("\n") ?? [] })}
      <section>
        <h2><label for="reason">Reason</label> <small>optional</small></h2>
        ${textArea(form?.get("reason") ?? "", reasonAttributes)}
        <p class="hint" id="reason-notes">It goes on record, and the requester can read it.</p>
      </section>
      <div class="actions">
        <button name="decision" value="deny" formnovalidate>${no}</button>
        <button name="decision" value="approve" class="primary">${yes}</button>
      </div>
    </form>`;
  return {
    title: question ? `A question from ${call.part.name}` : `Approve ${call.part.name}?`,
    tool: call.part.name,
    tone: "warn",
    status: question ? "Waiting for your answer" : "Waiting for your approval",
    body,
    footer: html`${decider && html`You are deciding as ${showText(decider)}. `}This link is yours alone: do not forward it.`,
  };
}

function details(approval: Approval, draft: Draft): Html {
  const { question, parameters = {} } = approval;
  const inputs = new Map(fieldsOf(approval).map((field, i) => [field.name, fieldRow(field, i, draft, !!question)]));
  const shown = new Map(
    Object.entries(approval.arguments).map(([name, value]) => [
      name,
      row(name, showValue(value), hintFor(parameters, name)),
    ]),
  );
  if (!question) return section("Arguments", [...new Map([...shown, ...inputs]).values()]);
  return html`<section>
      <p class="question">${showText(question.message)}</p>
      ${question.url && destination(new URL(question.url))}
      ${inputs.size > 0 && html`<dl class="rows">${[...inputs.values()]}</dl>`}
    </section>
    ${shown.size > 0 && section("Arguments of the call", [...shown.values()])}`;
}

/** The host is the parsed one, so neither a user name nor look-alike letters can pose as another site. */
const destination = ({ href, host }: URL): Html =>
  html`<a class="destination" href="${href}" target="_blank" rel="noreferrer"><b>Open ${host}</b><small>${href}</small></a>`;

function timeLeft(milliseconds: number): Html {
  const minutes = Math.round(milliseconds / 60_000);
  if (minutes < 2) return html`In about a minute`;
  if (minutes < 120) return html`In ${minutes} minutes`;
  return minutes < 48 * 60 ? html`In ${Math.round(minutes / 60)} hours` : html`In ${Math.round(minutes / 1440)} days`;
}
