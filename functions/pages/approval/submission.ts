import { longestRemark, type Verdict } from "../../../shared/approval/decide.ts";
import { readValues } from "../../../shared/approval/field-text.ts";
import { fieldsOf } from "../../../shared/approval/fields.ts";
import type { Approval } from "../../../shared/conversation/history.ts";
import { Problem } from "../../../shared/util/problem.ts";
import type { ApiContext } from "../../http/context.ts";
import { readBytes } from "../../http/input.ts";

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
