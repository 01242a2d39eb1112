import * as z from "zod/mini";
import type { ApprovalView, UnknownCallView } from "../../../shared/approval/view.ts";
import type { Accepted, AgentView, ToolView } from "../../../shared/client/types.ts";
import type { MessageView } from "../../../shared/conversation/feed.ts";
import type { StreamEvent } from "../../../shared/conversation/follow.ts";
import type { ConversationSummary, ConversationView } from "../../../shared/conversation/view.ts";
import type { Json } from "../../../shared/util/json.ts";
import { decisionBody, messageBody, outcomeBody } from "../../http/request-schemas.ts";
import { chatBody } from "../chat-body.ts";

// What the routes answer. Each `satisfies` keeps a schema in step with the type that its route sends.

type Of<Value> = z.ZodMiniType<Value>;

const [text, count, flag] = [z.string(), z.number(), z.boolean()];
const time = text.check(z.meta({ format: "date-time" }));
const json = z.custom<Json>();
const fields = z.record(text, json);
const jsonSchema = z.record(text, z.unknown());
const status = z.enum(["running", "waiting", "idle", "failed"]);
const key = z.object({ owner: text, id: text });
const page = (item: z.ZodMiniType) => z.object({ items: z.array(item), cursor: z.optional(text) });

const Failure = z.object({ code: text, message: text });
const Usage = z.object({ input: count, output: count, cacheRead: count, cacheWrite: count });
const Attachment = z.object({ id: text, name: text, type: text, size: count });

const said = { id: text, at: time, text };
const attachments = z.optional(z.array(Attachment));
const Message = z.discriminatedUnion("role", [
  z.object({ role: z.literal("user"), ...said, attachments }),
  z.object({
    role: z.literal("assistant"),
    ...said,
    reasoning: z.optional(text),
    calls: z.optional(z.array(z.object({ id: text, tool: text, arguments: fields }))),
    citations: z.optional(z.array(z.object({ source: text, title: z.optional(text), citedText: z.optional(text) }))),
    tools: z.optional(z.array(text)),
    usage: Usage,
  }),
  z.object({
    role: z.literal("tool"),
    ...said,
    callId: text,
    tool: text,
    isError: flag,
    outcome: z.optional(z.enum(["refused", "denied", "unknown", "interrupted"])),
    attachments,
    sources: z.optional(z.array(z.object({ source: text, title: text, text }))),
  }),
]) satisfies Of<MessageView>;

const call = { id: text, conversation: key, callId: text, tool: text, arguments: fields, requester: text };
const UnknownCall = z.object({ ...call, reason: text }) satisfies Of<UnknownCallView>;
const Approval = z.object({
  ...call,
  description: text,
  status: z.enum(["pending", "approved", "denied", "expired", "cancelled"]),
  approvers: z.array(text),
  editable: z.optional(z.array(text)),
  parameters: z.optional(jsonSchema),
  caution: z.optional(text),
  question: z.optional(z.object({ message: text, schema: z.optional(jsonSchema), url: z.optional(text) })),
  requestedAt: time,
  expiresAt: time,
  url: z.optional(text),
  decision: z.optional(
    z.object({
      by: text,
      identity: z.optional(text),
      via: z.enum(["api", "link", "chat", "mcp", "policy", "deadline", "cancel"]),
      reason: z.optional(text),
      arguments: z.optional(fields),
      content: z.optional(fields),
      at: time,
    }),
  ),
  notifications: z.optional(
    z.array(
      z.object({
        approver: z.optional(text),
        status: z.enum(["pending", "delivered", "failed"]),
        error: z.optional(text),
      }),
    ),
  ),
}) satisfies Of<ApprovalView>;

const standing = { id: text, owner: text, status };
const Summary = z.object({
  ...standing,
  agent: text,
  title: text,
  createdAt: time,
  updatedAt: time,
  usage: Usage,
  error: z.optional(Failure),
}) satisfies Of<ConversationSummary>;

const Conversation = z.extend(Summary, {
  text,
  output: z.optional(json),
  messages: z.array(Message),
  approvals: z.array(Approval),
  unknownCalls: z.array(UnknownCall),
  warnings: z.array(Failure),
  crew: z.optional(
    z.array(z.object({ name: text, model: z.optional(text), skills: z.array(text), conversation: text })),
  ),
  failedCallbacks: z.optional(z.array(z.object({ status: text, error: text }))),
}) satisfies Of<ConversationView>;

const Event = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["queued", "turn"]), messageId: text }),
  z.object({ type: z.enum(["text", "reasoning"]), text }),
  z.object({ type: z.literal("message"), message: Message }),
  z.object({ type: z.literal("call"), callId: text, tool: text }),
  z.object({ type: z.literal("progress"), callId: text, update: json }),
  z.object({ type: z.enum(["approval", "decision"]), approval: Approval }),
  z.object({ type: z.literal("warning"), warning: Failure }),
  z.object({ type: z.literal("retry"), error: Failure, retryAt: time }),
  z.object({
    type: z.literal("end"),
    status: z.enum(["finished", "failed", "cancelled"]),
    error: z.optional(Failure),
    output: z.optional(json),
  }),
  z.object({ type: z.literal("status"), status }),
  z.object({ type: z.enum(["reset", "deleted"]) }),
]) satisfies Of<StreamEvent>;

const Tool = z.object({
  name: text,
  description: text,
  usable: flag,
  parameters: z.optional(jsonSchema),
  source: z.optional(text),
}) satisfies Of<ToolView>;

const UiMessage = z.object({
  id: text,
  role: z.enum(["user", "assistant"]),
  parts: z.array(z.looseObject({ type: text })),
});

/** By their names in the document. */
export const schemas = {
  NewMessage: messageBody,
  Verdict: decisionBody,
  Finding: outcomeBody,
  ChatRequest: chatBody,
  Failure,
  Usage,
  Attachment,
  Message,
  Approval,
  UnknownCall,
  Summary,
  Conversation,
  Tool,
  Event,
  Accepted: z.object({ ...standing, messageId: text }) satisfies Of<Accepted>,
  Decided: z.union([Approval, Conversation]),
  Conversations: page(Summary),
  Approvals: z.extend(page(Approval), { unknownCalls: z.array(UnknownCall) }),
  Tools: page(Tool),
  Agents: z.object({ items: z.array(z.object({ name: text, model: z.optional(text) }) satisfies Of<AgentView>) }),
  Chat: z.object({ id: text, status, error: z.optional(Failure), messages: z.array(UiMessage) }),
  Health: z.object({ status: z.literal("ok") }),
  Receipt: z.union([
    z.object({ status: z.enum(["accepted", "duplicate"]), conversation: text }),
    z.object({ status: z.literal("ignored"), reason: text }),
    z.object({ challenge: text }),
  ]),
  Problem: z.object({
    type: text,
    title: text,
    status: count,
    code: text,
    detail: text,
    retryAfter: z.optional(count),
    approval: z.optional(Approval),
  }),
};
