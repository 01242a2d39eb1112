import { messageOf } from "../util/errors.ts";
import { type Json, type JsonObject, nestsDeeperThan } from "../util/json.ts";
import { Problem } from "../util/problem.ts";
import type { Field } from "./fields.ts";
import { restoreHidden, revealHidden } from "./hidden-characters.ts";

// Between a field's value and the text in its input. Only a list of choices has more than one text.

/** `value` is undefined for an input that was left empty. */
type Reading = { value: Json | undefined } | { error: string };

/** A browser posts every line ending as CR LF, whatever it was. */
const withLineFeeds = (text: string): string => text.replaceAll("\r\n", "\n");

const textOf = ({ kind, value = "" }: Field): string =>
  kind === "json" ? JSON.stringify(value, null, 2) : String(value);

/** An input would obey or lose hidden characters, so it holds their codes. */
export function initialTexts(field: Field): string[] {
  const { kind, value } = field;
  if (kind === "choices") return Array.isArray(value) ? value.map((item) => JSON.stringify(item)) : [];
  if (value === undefined || (value === null && kind !== "json")) return [""];
  if (kind === "choice") return [JSON.stringify(value)];
  return [withLineFeeds(revealHidden(textOf(field)))];
}

/** Undefined when the field was not posted or not touched. Its value then stays exactly as it is. */
export function changedTexts(field: Field, form: URLSearchParams | undefined): string[] | undefined {
  if (!form?.has(field.key)) return undefined;
  const posted = form.getAll(field.key).map(withLineFeeds);
  const texts = field.kind === "choices" ? posted.filter(Boolean) : posted;
  const initial = initialTexts(field);
  return texts.length === initial.length && initial.every((text) => texts.includes(text)) ? undefined : texts;
}

/** The values of a whole form. Throws with a line for each field that cannot be read. */
export function readValues(
  fields: Field[],
  form: URLSearchParams,
  { deepest, isQuestion }: { deepest: number; isQuestion: boolean },
): JsonObject {
  const values: [string, Json][] = [];
  const faults: string[] = [];
  for (const field of fields) {
    const texts = changedTexts(field, form);
    const reading = texts ? readTexts(field, texts, deepest) : field;
    if ("error" in reading) faults.push(`${field.name}: ${reading.error}`);
    else if (reading.value !== undefined) values.push([field.name, reading.value]);
    else if (isQuestion ? field.isRequired : field.value !== undefined) faults.push(`${field.name}: Fill this in.`);
  }
  if (faults.length > 0) throw new Problem("invalid_arguments", faults.join("\n"));
  return Object.fromEntries(values);
}

export function readTexts(field: Field, texts: string[], deepest: number): Reading {
  const { kind, value, isNullable } = field;
  if (kind === "choices") return readJson(`[${texts.join()}]`, deepest);
  if (texts.length > 1) return { error: "It was sent more than once." };
  const text = restoreHidden(texts[0] ?? "", textOf(field));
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
