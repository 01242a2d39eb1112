import { longestRemark, type Verdict } from "../../../shared/approval/decide.ts";
import type { Approval } from "../../../shared/conversation/history.ts";
import type { Json, JsonObject } from "../../../shared/util/json.ts";
import { Problem } from "../../../shared/util/problem.ts";
import type { ApiContext } from "../../http/context.ts";
import { readBytes } from "../../http/input.ts";
import { changedTexts, readTexts } from "./field-text.ts";
import { type Field, fieldsOf } from "./fields.ts";

export async function readForm(c: ApiContext): Promise<URLSearchParams> {
  const bytes = await readBytes(c, c.get("runtime").settings.limits.bodyBytes, "bodyBytes");
  const body = new Response(bytes, { headers: { "Content-Type": c.req.header("Content-Type") ?? "" } });
  const form = await body.formData().catch(() => undefined);
  const entries = [...(form ?? [])].filter((entry): entry is [string, string] => typeof entry[1] === "string");
  if (!form || entries.length < [...form].length)
    throw new Problem("unsupported_media_type", "Send a form with no files, such as decision=approve.");
  return new URLSearchParams(entries);
}

/** Gives nothing when the form was sent by the Enter key, which decides nothing. */
export function toVerdict(approval: Approval, form: URLSearchParams, deepest: number): Verdict | undefined {
  const decision = form.getAll("decision").join();
  if (decision === "later") return undefined;
  if (decision !== "approve" && decision !== "deny")
    throw new Problem("invalid_request", "Send decision=approve or decision=deny.");
  const reason = form.get("reason")?.replaceAll("\r\n", "\n");
  if (reason && reason.length > longestRemark)
    throw new Problem("invalid_request", `The reason is longer than ${longestRemark} characters.`);
  if (decision === "deny") return { decision, reason };

  // A change that was silently dropped would run something other than what its sender meant.
  const fields = fieldsOf(approval);
  const keys = ["decision", "reason", ...fields.map(({ key }) => key)];
  const stray = [...form.keys()].find((key) => !keys.includes(key));
  if (stray !== undefined)
    throw new Problem("invalid_arguments", `This form has no "${stray.slice(0, 100)}". It takes ${keys.join(", ")}.`);

  const values = readValues(fields, form, { deepest, isQuestion: approval.question !== undefined });
  return approval.question?.schema ? { decision, reason, content: values } : { decision, reason, arguments: values };
}

function readValues(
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
