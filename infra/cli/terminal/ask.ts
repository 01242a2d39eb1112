import { readTexts } from "../../../shared/approval/field-text.ts";
import { type Field, fieldsOf } from "../../../shared/approval/fields.ts";
import type { ApprovalView, Verdict } from "../../../shared/client/index.ts";
import type { Json, JsonObject } from "../../../shared/util/json.ts";
import { approvalText } from "../approval-text.ts";
import type { Keyboard } from "./keyboard.ts";
import { excerpt, note, styled } from "./screen.ts";

type Read = (prompt: string) => Promise<string | undefined>;

const deepestValue = 64;

/** Puts an approval or a tool's question to the person at the keyboard. Anything but a yes is a denial. */
export async function ask(keyboard: Keyboard, approval: ApprovalView, signal: AbortSignal): Promise<Verdict> {
  const read: Read = async (prompt) =>
    signal.aborted ? undefined : keyboard.readLine(styled("bold", prompt), { signal });
  const { question } = approval;
  await keyboard.discardTyped();
  console.error(`\n${approvalText(approval, { brief: true })}\n`);

  const prompt = !question
    ? `Run ${approval.tool}?`
    : question.schema
      ? "Answer it?"
      : question.url
        ? "Open that page yourself. Have you finished there?"
        : "Go ahead?";
  if (!/^y(es)?$/i.test((await read(`${prompt} [y/N] `))?.trim() ?? "")) return { decision: "deny" };
  if (!question?.schema) return { decision: "approve" };

  const content: JsonObject = {};
  for (const field of fieldsOf(approval)) {
    const answer = await askField(read, field);
    if (!answer) return { decision: "deny" };
    if (answer.value !== undefined) content[field.name] = answer.value;
  }
  return { decision: "approve", content };
}

/** Asks until the answer can be read. Gives undefined if the person gives up. */
async function askField(read: Read, field: Field): Promise<{ value: Json | undefined } | undefined> {
  const { label, hint, kind, options, value, isRequired } = field;
  const remarks = [
    options.map((option) => option.label).join(" / "),
    kind === "choices" && "several, with commas",
    kind === "date" && "YYYY-MM-DD",
    kind === "json" && "JSON",
    value === undefined ? !isRequired && "optional" : `default ${JSON.stringify(value)}`,
  ].filter(Boolean);
  if (hint) note(hint);
  for (;;) {
    const line = await read(`${excerpt(label + (remarks.length > 0 ? ` (${remarks.join("; ")})` : ""), 2000)}: `);
    if (line === undefined) return undefined;
    if (!line.trim() && (value !== undefined || !isRequired)) return { value };
    const reading = line.trim() ? readField(field, line.trim()) : { error: "This needs an answer." };
    if ("value" in reading) return reading;
    note(reading.error, "yellow");
  }
}

function readField(field: Field, text: string) {
  if (field.kind !== "choice" && field.kind !== "choices") return readTexts(field, [text], deepestValue);
  const chosen = (field.kind === "choices" ? text.split(",") : [text]).map((word) => findOption(field, word.trim()));
  if (!chosen.every((option) => option !== undefined)) return { error: "Type one of the choices, or its start." };
  const values = chosen.map(({ value }) => value);
  return { value: field.kind === "choices" ? [...new Set(values)] : values[0] };
}

function findOption({ options }: Field, word: string) {
  const begun = options.filter(({ label }) => label.toLowerCase().startsWith(word.toLowerCase()));
  const named = options.find(({ label, value }) => label === word || String(value) === word);
  const spelled = begun.find(({ label }) => label.length === word.length);
  return named ?? spelled ?? (begun.length === 1 ? begun[0] : undefined);
}
