import { html } from "hono/html";
import { describeCaller, describeTime } from "../../../shared/approval/wording.ts";
import type { Approval } from "../../../shared/conversation/history.ts";
import { toIso } from "../../../shared/util/time.ts";
import type { Html } from "./layout.ts";
import { showText } from "./values.ts";

// What both an open and a closed approval say of the request.

export const fact = (label: string, content: Html, detail?: Html): Html =>
  html`<div><dt>${label}</dt><dd>${content}${detail && html`<small>${detail}</small>`}</dd></div>`;

export const showTime = (time: number): Html => html`<time datetime="${toIso(time)}">${describeTime(time)}</time>`;

export const askedBy = ({ call, requestedAt }: Approval): Html =>
  fact("Requested by", showText(describeCaller(call.message.sent.caller)), showTime(requestedAt));

/** For a webhook's run, the id may be all that says which issue or order is meant. */
export const askedIn = (conversation: string): Html => fact("Conversation", showText(conversation));

export function heading({ call, description }: Approval): Html {
  const words = call.part.name.replace(/[_-]+/g, " ").trim();
  return html`<h1>${words || call.part.name}</h1><p class="lead">${showText(description)}</p>`;
}

export const section = (title: string, rows: Html[]): Html =>
  html`<section><h2>${title}</h2>${rows.length > 0 ? html`<dl class="rows">${rows}</dl>` : html`<p class="hint">None.</p>`}</section>`;
