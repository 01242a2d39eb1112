import { html } from "hono/html";
import { changedTexts, initialTexts } from "../../../shared/approval/field-text.ts";
import type { Field } from "../../../shared/approval/fields.ts";
import { hasHidden, revealHidden } from "../../../shared/approval/hidden-characters.ts";
import type { Html } from "./layout.ts";
import { showHint, showText, showValue } from "./values.ts";

export interface Draft {
  /** What was posted, if the page comes back undecided. */
  form?: URLSearchParams;
  /** Lines of the form `path: message`. */
  faults: string[];
}

/** About what a phone shows of an input without scrolling. */
const fitsInput = 24;

/** A row of a list: the field's label, its input, and what is wrong with it. */
export function fieldRow(field: Field, index: number, { form, faults }: Draft, isQuestion: boolean): Html {
  const { name, label, hint, kind, value } = field;
  const id = `field-${index}`;
  const changed = changedTexts(field, form);
  const mine = faults.filter((line) => line.startsWith(`${name}: `) || line.startsWith(`${name}.`));
  const original = typeof value === "string" ? value : JSON.stringify(value ?? "");
  const isPlain = original.length <= fitsInput && !hasHidden(original) && !/^\s|\s$|\n/.test(original);
  const showsOriginal = !isQuestion && value !== undefined && (changed || !isPlain || value === null);
  const isRequired = isQuestion && field.isRequired && kind !== "choices";
  const attributes = html`id="${id}" aria-labelledby="${id}-label" aria-describedby="${id}-notes"
    ${mine.length > 0 && html`aria-invalid="true"`} ${isRequired && "required"}`;

  return html`<div class="row">
    <dt>
      <label id="${id}-label" ${kind !== "choices" && html`for="${id}"`}>${showText(label)}</label>
      ${isQuestion ? !field.isRequired && html`<small>optional</small>` : html`<small>editable</small>`}
    </dt>
    <dd>
      ${showsOriginal && html`<div class="original"><small>Asked for</small>${showValue(value)}</div>`}
      ${input(field, changed ?? initialTexts(field), attributes)}
      <div id="${id}-notes">
        ${mine.map((line) => html`<p class="fault">${showText(line.replace(`${name}: `, ""))}</p>`)}
        ${showHint(hint)}
        ${kind === "json" && showHint("Written as JSON.")}
      </div>
    </dd>
  </div>`;
}

function input({ kind, key, options, schema, value, isNullable }: Field, texts: string[], attributes: Html): Html {
  const [text = ""] = texts;
  const choices = options.map((option) => {
    const text = JSON.stringify(option.value);
    return { text, label: revealHidden(option.label), isChosen: texts.includes(text) };
  });
  switch (kind) {
    case "choices":
      // The empty entry tells a list with nothing ticked from one that was not posted.
      return html`<div role="group" ${attributes}>
        <input type="hidden" name="${key}" value="">
        ${choices.map(
          ({ text, label, isChosen }) =>
            html`<label class="tick"><input type="checkbox" name="${key}" value="${text}" ${isChosen && "checked"}>${label}</label>`,
        )}
      </div>`;
    case "choice":
      return html`<select name="${key}" ${attributes}>
        ${(value === undefined || value === null || isNullable) && html`<option value="">Not set</option>`}
        ${choices.map(({ text, label, isChosen }) => html`<option value="${text}" ${isChosen && "selected"}>${label}</option>`)}
      </select>`;
    case "number": {
      const step = schema.type === "integer" ? 1 : "any";
      return html`<input type="number" step="${step}" name="${key}" value="${text}" ${attributes}>`;
    }
    case "text":
    case "json":
      return textArea(text, html`name="${key}" rows="5" class="${kind}" ${attributes}`);
    default: {
      // The types `email` and `url` would trim what they hold.
      const keyboard = schema.format === "email" ? "email" : schema.format === "uri" ? "url" : "text";
      const type = kind === "date" ? kind : "text";
      return html`<input type="${type}" inputmode="${keyboard}" name="${key}" value="${text}" ${attributes}>`;
    }
  }
}

/** A parser drops one line feed after the tag, and that must not be the text's own. */
export const textArea = (text: string, attributes: Html): Html =>
  html`<textarea ${attributes}>${`\n${text}`}</textarea>`;
