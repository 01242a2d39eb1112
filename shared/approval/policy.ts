import type { ApprovalMode } from "../config/config.ts";
import type { Agent, Settings } from "../config/settings.ts";
import type { Decide } from "../conversation/conversation.ts";
import type { ApprovalRequest, Event } from "../conversation/events.ts";
import { type Approval, type Call, lastPermission, type Message } from "../conversation/history.ts";
import { refused } from "../conversation/outcomes.ts";
import type { CatalogTool } from "../runtime/app.ts";
import type { Question } from "../tool/question.ts";
import { standardOf } from "../tool/standard-schema.ts";
import type { ApprovalRule } from "../tool/tool.ts";
import { type Duration, toMilliseconds } from "../util/duration.ts";
import type { JsonObject, JsonSchema } from "../util/json.ts";
import { notificationsFor } from "./notify.ts";
import { isTwin, unreadCalls } from "./twin.ts";

// When a call is put to a person, and to whom.

const strictness: ApprovalMode[] = ["approve", "ask", "deny"];
const maxQuestions = 20;

/** An agent or a request can only make the deployment's mode stricter. */
export function approvalModeOf(settings: Settings, agent: Agent | undefined, { sent }: Message): ApprovalMode {
  const modes = [settings.tools.approval ?? "ask", agent?.tools?.approval, sent.tools?.approval];
  return strictness.findLast((mode) => modes.includes(mode)) ?? "deny";
}

/** Empty means the requester. */
export const approversFor = (named: string[] | undefined, agent: Agent | undefined): string[] =>
  [...new Set(named?.length ? named : agent?.approvers)].sort();

/** The permission that a person last gave for this call. */
export function standingApproval(call: Call): Approval | undefined {
  const approval = lastPermission(call);
  return approval?.decision?.status === "approved" ? approval : undefined;
}

/** The arguments that a call runs with, if any of its approvers changed them. */
export function editedArguments(call: Call): JsonObject | undefined {
  const granted = standingApproval(call);
  const isEdited = call.approvals.some(({ decision }) => decision?.arguments);
  return isEdited ? (granted?.decision?.arguments ?? granted?.arguments) : undefined;
}

const hasRequester = ({ message: { sent } }: Call): boolean => sent.caller.kind !== "webhook" && !sent.unattended;

interface Subject {
  entry: CatalogTool;
  input: JsonObject;
}

export function requestApproval(
  settings: Settings,
  call: Call,
  { entry, input, rule, approvers, caution }: Subject & { rule?: ApprovalRule; approvers: string[]; caution?: string },
): Decide {
  if (approvers.length === 0 && !hasRequester(call)) {
    const remedy = caution ?? 'Name `approvers` for the tool or the agent, or set `tools.approval` to "approve".';
    return () => [refused(call, `It needs approval, and there is nobody to ask. ${remedy}`)];
  }
  const lifetime = lifetimeOf(rule?.expiresIn, settings);
  const form = { editable: rule?.editable?.length ? rule.editable : undefined, parameters: JSON.parse(entry.schema) };
  return (conversation, now) => {
    const twin = unreadCalls(conversation).find((other) => isTwin(other, call, input));
    if (twin)
      return [refused(call, `The same call, ${twin.part.id}, has been put to a person already. Wait for its outcome.`)];
    return [suspension(settings, call, { entry, input }, { approvers, expiresAt: now + lifetime, caution, ...form })];
  };
}

/** Throws if the question is malformed. With nobody to answer it, the tool is entered again with a decline. */
export function askQuestion(settings: Settings, call: Call, subject: Subject, asked: Question): Decide {
  const { message, schema, url, state } = asked;
  if (call.approvals.length >= maxQuestions) throw new Error(`A call may ask at most ${maxQuestions} questions.`);
  if (typeof message !== "string") throw new Error("A question needs a message.");
  if (url !== undefined && !/^https?:$/.test(URL.parse(url)?.protocol ?? ""))
    throw new Error("A question's url must be http or https.");
  const question = JSON.parse(JSON.stringify({ message, schema: schema && formSchema(schema), url, state }));
  const lifetime = lifetimeOf(asked.expiresIn, settings);

  return ({ history }, now) => {
    const agent = settings.agents.get(history.agent);
    const approvers = approversFor(asked.approvers, hasRequester(call) ? undefined : agent);
    const isDenied = approvalModeOf(settings, agent, call.message) === "deny";
    const event = suspension(settings, call, subject, { approvers, expiresAt: now + lifetime, question });
    if (!isDenied && (approvers.length > 0 || hasRequester(call))) return [event];
    const reason = isDenied ? '`tools.approval` is "deny".' : "There is nobody to ask.";
    const decision = { status: "denied", by: "toolround", via: "policy", reason } as const;
    return [
      { ...event, notify: undefined },
      { type: "decided", call: call.part.id, approval: event.approval.id, decision },
    ];
  };
}

function formSchema(declared: JsonSchema): JsonSchema {
  const standard = standardOf(declared);
  const schema = standard ? standard.jsonSchema?.input({ target: "draft-2020-12" }) : declared;
  if (schema?.type !== "object") throw new Error("A question's schema must be a JSON Schema of the type object.");
  return schema;
}

const lifetimeOf = (expiresIn: Duration | undefined, settings: Settings): number =>
  expiresIn === undefined ? settings.limits.approvalLifetime : toMilliseconds(expiresIn);

function suspension(
  settings: Settings,
  call: Call,
  { entry, input }: Subject,
  terms: Omit<ApprovalRequest, "id" | "description" | "digest" | "arguments">,
): Extract<Event, { type: "suspended" }> {
  const id = `${call.part.id}.${call.approvals.length}`;
  const changed = JSON.stringify(input) === JSON.stringify(call.part.arguments) ? undefined : input;
  const approval = { id, description: entry.description, digest: entry.digest, arguments: changed, ...terms };
  const notify = notificationsFor(settings, terms.approvers);
  return { type: "suspended", call: call.part.id, approval, notify: notify.length > 0 ? notify : undefined };
}
