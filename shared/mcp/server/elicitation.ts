import {
  type ClientCapabilities,
  type ElicitRequestParams,
  type InputRequests,
  inputResponse,
  isSpecType,
} from "@modelcontextprotocol/server";
import type { Verdict } from "../../approval/decide.ts";
import { revealHidden } from "../../approval/hidden-characters.ts";
import type { ApprovalView } from "../../approval/view.ts";
import type { Approval } from "../../conversation/history.ts";
import type { JsonObject } from "../../util/json.ts";

/** Some clients accept a form without asking anyone when it has no fields. */
const confirmation = {
  type: "object",
  properties: { approve: { type: "boolean", title: "Approve" } },
  required: ["approve"],
};

/**
 * How a client can put this to its user, if it can. The key is `answer` when the response decides, and `link` when the
 * person decides on our page.
 */
export function requestsFor(view: ApprovalView, { elicitation }: ClientCapabilities): InputRequests | undefined {
  if (!elicitation || view.approvers.length > 0) return undefined;
  const request = (params: ElicitRequestParams) => ({ method: "elicitation/create", params }) as const;
  const message = revealHidden(view.question?.message ?? wordingOf(view));
  const page = view.question?.url;
  const form = { mode: "form", message, requestedSchema: view.question?.schema ?? confirmation };

  // A client that names no mode has forms.
  if (!page && (elicitation.form || !elicitation.url) && isSpecType.ElicitRequestFormParams(form))
    return { answer: request(form) };
  if (!elicitation.url) return undefined;
  if (page && !view.question?.schema)
    return { answer: request({ mode: "url", message, url: page } as ElicitRequestParams) };
  if (view.url && URL.canParse(view.url))
    return { link: request({ mode: "url", message, url: view.url } as ElicitRequestParams) };
}

const wordingOf = ({ tool, arguments: input, caution }: ApprovalView): string =>
  [caution, `Run ${tool} with these arguments?`, JSON.stringify(input, null, 2)].filter(Boolean).join("\n");

/** Nothing when the person closed the form without choosing, or went to our page. */
export function verdictIn(responses: Record<string, unknown> | undefined, { question }: Approval): Verdict | undefined {
  const answer = inputResponse(responses, "answer");
  if (answer.kind !== "elicit" || answer.action === "cancel") return undefined;
  if (answer.action === "decline") return { decision: "deny" };
  if (question?.schema) return { decision: "approve", content: answer.content as JsonObject | undefined };
  return { decision: question?.url || answer.content?.approve === true ? "approve" : "deny" };
}

export function wentToPage(responses: Record<string, unknown> | undefined): boolean {
  const response = inputResponse(responses, "link");
  return response.kind === "elicit" && response.action === "accept";
}
