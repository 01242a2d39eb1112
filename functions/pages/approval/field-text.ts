import { messageOf } from "../../../shared/util/errors.ts";
import { type Json, nestsDeeperThan } from "../../../shared/util/json.ts";
import type { Field } from "./fields.ts";

// Between a field's value and the text in its input. Only a list of choices has more than one text.

/** `value` is undefined for an input that was left empty. */
type Reading = { value: Json | undefined } | { error: string };

/** What is left of a text after a trip through HTML and a form. */
const asPosted = (text: string): string => text.replace(/\r\n?/g, "\n").replaceAll("\0", "\uFFFD").toWellFormed();

export function initialTexts({ kind, value }: Field): string[] {
  if (kind === "choices") return Array.isArray(value) ? value.map((item) => JSON.stringify(item)) : [];
  if (value === undefined || (value === null && kind !== "json")) return [""];
  if (kind === "choice") return [JSON.stringify(value)];
  return [asPosted(kind === "json" ? JSON.stringify(value, null, 2) : String(value))];
}

/** Undefined when the field was not posted or not touched. Its value then stays exactly as it is. */
export function changedTexts(field: Field, form: URLSearchParams | undefined): string[] | undefined {
  if (!form?.has(field.key)) return undefined;
  const posted = form.getAll(field.key).map(asPosted);
  const texts = field.kind === "choices" ? posted.filter(Boolean) : posted;
  const initial = initialTexts(field);
  return texts.length === initial.length && initial.every((text) => texts.includes(text)) ? undefined : texts;
}

export function readTexts({ kind, value, isNullable }: Field, texts: string[], deepest: number): Reading {
  if (kind === "choices") return readJson(`[${texts.join()}]`, deepest);
  if (texts.length > 1) return { error: "It was sent more than once." };
  const [text = ""] = texts;
  if (kind === "line" || kind === "text") {
    const usesCrLf = typeof value === "string" && value.includes("\r\n") && !/(?<!\r)\n/.test(value);
    return { value: usesCrLf ? text.replaceAll("\n", "\r\n") : text };
  }
  if (text.trim() === "") return { value: isNullable ? null : undefined };
  if (kind === "date") return { value: text };
  return kind === "number" ? readNumber(text.trim()) : readJson(text, deepest);
}

function readNumber(text: string): Reading {
  if (!/^-?(\d+(\.\d+)?|\.\d+)(e[+-]?\d+)?$/i.test(text)) return { error: "Enter a number, such as 12 or 12.5." };
  const value = Number(text);
  return Math.abs(value) > Number.MAX_SAFE_INTEGER ? { error: "This number is too large to be exact." } : { value };
}

function readJson(text: string, deepest: number): Reading {
  try {
    const value = JSON.parse(text);
    return nestsDeeperThan(value, deepest) ? { error: `It nests deeper than ${deepest} levels.` } : { value };
  } catch (error) {
    return { error: `This is not valid JSON: ${messageOf(error)}` };
  }
}
