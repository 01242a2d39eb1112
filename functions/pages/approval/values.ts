import { html } from "hono/html";
import { codePointsOf, splitAtHidden } from "../../../shared/approval/hidden-characters.ts";
import type { Json } from "../../../shared/util/json.ts";
import type { Html } from "./layout.ts";

const mark = (run: string): Html => html`<mark dir="ltr">${codePointsOf(run)}</mark>`;

/** Text from a model, a tool or a user. It cannot reorder what stands around it, and nothing in it is invisible. */
export const showText = (text: string): Html =>
  html`<bdi>${splitAtHidden(text).map((piece, i) => (i % 2 === 0 ? piece : mark(piece)))}</bdi>`;

/** Any deeper, and indentation would leave a phone no room for the text. */
const deepestList = 3;

/** A whole value, however long or deep. */
export function showValue(value: Json, depth = 0): Html {
  if (typeof value === "string") return showString(value);
  if (typeof value !== "object" || value === null) return html`<code>${String(value)}</code>`;
  if (depth === deepestList) return html`<code>${showText(JSON.stringify(value))}</code>`;
  if (Array.isArray(value))
    return value.length === 0
      ? html`<i>empty list</i>`
      : html`<ol>${value.map((item) => html`<li>${showValue(item, depth + 1)}</li>`)}</ol>`;
  const entries = Object.entries(value).map(
    ([name, item]) => html`<div><dt>${showText(name)}</dt> <dd>${showValue(item, depth + 1)}</dd></div>`,
  );
  return entries.length === 0 ? html`<i>empty object</i>` : html`<dl class="nested">${entries}</dl>`;
}

/** Quotation marks show white space at either end, and tell the text "false" from the value. */
function showString(text: string): Html {
  if (text === "") return html`<i>empty text</i>`;
  return /^\s|\s$|^(true|false|null)$/.test(text) ? html`<q>${showText(text)}</q>` : showText(text);
}

export const showHint = (hint: string | undefined): Html =>
  html`${hint && html`<p class="hint">${showText(hint)}</p>`}`;

export const row = (label: string, content: Html, hint?: string): Html =>
  html`<div class="row"><dt>${showText(label)}</dt><dd>${content}${showHint(hint)}</dd></div>`;
