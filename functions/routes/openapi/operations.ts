import type { parameters } from "./parameters.ts";
import type { schemas } from "./schemas.ts";

/** By media type, a schema's name or a schema. */
export type Content = Record<string, keyof typeof schemas | object>;

export interface Operation {
  operationId: string;
  summary: string;
  /** It takes no bearer token. */
  isOpen?: true;
  parameters?: (keyof typeof parameters)[];
  body?: Content;
  /** By status. Every operation can also answer with a problem document. */
  responses: Record<string, [description: string, content?: Content]>;
}

const json = (schema: Content[string]): Content => ({ "application/json": schema });
const events = {
  "text/event-stream": { type: "string", description: "Server-sent events. The `data` of each is an `Event`." },
};
const uiStream = { "text/event-stream": { type: "string", description: "The AI SDK's UI message stream." } };
const page = { "text/html": { type: "string" } };
const form = { "application/x-www-form-urlencoded": { type: "object" } };
const upload = {
  type: "object",
  properties: {
    text: { type: "string" },
    agent: { type: "string" },
    message: { type: "string", description: "A `NewMessage` as JSON." },
    file: { type: "array", items: { type: "string", contentMediaType: "application/octet-stream" } },
  },
};
const file: Operation["responses"] = { 200: ["The file.", { "*/*": {} }] };
const conversation: Operation["responses"] = { 200: ["The conversation.", json("Conversation")] };
const approval: Operation["responses"] = { 200: ["The approval.", json("Approval")] };
const approvalPage: Operation["responses"] = { 200: ["The approval.", page], "4XX": ["Why it was refused.", page] };
const reading = ["owner", "wait", "last"] as const;
const paging = ["cursor", "limit"] as const;

export const operations: Record<`${"GET" | "POST" | "DELETE"} /${string}`, Operation> = {
  "GET /health": {
    operationId: "getHealth",
    summary: "Check that the deployment is configured and serving",
    isOpen: true,
    responses: { 200: ["It is.", json("Health")] },
  },
  "GET /openapi.json": {
    operationId: "describeApi",
    summary: "Get this description",
    isOpen: true,
    responses: { 200: ["An OpenAPI document.", json({ type: "object" })] },
  },
  "POST /mcp": {
    operationId: "answerMcp",
    summary: "Speak the Model Context Protocol, if the config turns it on",
    body: json({ type: "object" }),
    responses: {
      200: ["A JSON-RPC answer.", { ...json({ type: "object" }), "text/event-stream": { type: "string" } }],
      202: ["A notification was received."],
      400: ["A JSON-RPC error.", { ...json({ type: "object" }), "application/problem+json": "Problem" }],
    },
  },
  "GET /console": {
    operationId: "showConsole",
    summary: "Show the operator's console, if the build includes it",
    isOpen: true,
    responses: { 200: ["The page.", page] },
  },

  "GET /v1/conversations": {
    operationId: "listConversations",
    summary: "List conversations",
    parameters: ["owner", ...paging],
    responses: { 200: ["A page.", json("Conversations")] },
  },
  "POST /v1/conversations/{id}/messages": {
    operationId: "sendMessage",
    summary: "Send a message, starting the conversation if it is new",
    parameters: [...reading, "Idempotency-Key"],
    body: { ...json("NewMessage"), "multipart/form-data": upload },
    responses: {
      200: ["With `wait`, the turn has ended or paused. Or the turn's events.", { ...json("Conversation"), ...events }],
      202: [
        "The message is stored. If `wait` ran out, this is the conversation so far.",
        json({ anyOf: ["Accepted", "Conversation"].map((name) => ({ $ref: `#/components/schemas/${name}` })) }),
      ],
    },
  },
  "GET /v1/conversations/{id}": {
    operationId: "getConversation",
    summary: "Get a conversation",
    parameters: [...reading, "message"],
    responses: { ...conversation, 202: ["The turn of `message` has not ended or paused.", json("Conversation")] },
  },
  "GET /v1/conversations/{id}/events": {
    operationId: "followConversation",
    summary: "Follow a conversation",
    parameters: ["owner", "after", "until", "message", "Last-Event-ID"],
    responses: { 200: ["Stored events, then live ones.", events] },
  },
  "POST /v1/conversations/{id}/cancel": {
    operationId: "cancelTurn",
    summary: "Stop the current turn",
    parameters: [...reading],
    responses: conversation,
  },
  "POST /v1/conversations/{id}/retry": {
    operationId: "retryTurn",
    summary: "Resume a turn that failed",
    parameters: [...reading],
    responses: conversation,
  },
  "DELETE /v1/conversations/{id}": {
    operationId: "deleteConversation",
    summary: "Erase a conversation and its files",
    parameters: ["owner"],
    responses: { 204: ["It is gone."] },
  },
  "GET /v1/conversations/{id}/attachments/{file}": {
    operationId: "getAttachment",
    summary: "Download an attachment",
    parameters: ["owner"],
    responses: file,
  },

  "GET /v1/approvals": {
    operationId: "listApprovals",
    summary: "List approvals, and calls whose outcome is unknown",
    parameters: ["owner", "status", ...paging],
    responses: { 200: ["A page.", json("Approvals")] },
  },
  "GET /v1/approvals/{id}": { operationId: "getApproval", summary: "Get an approval", responses: approval },
  "POST /v1/approvals/{id}": {
    operationId: "decideApproval",
    summary: "Approve or deny a call, or answer a question",
    parameters: ["wait", "last"],
    body: json("Verdict"),
    responses: { 200: ["The approval or, with `wait`, its conversation.", json("Decided")] },
  },
  "POST /v1/calls/{id}/outcome": {
    operationId: "settleCall",
    summary: "Record whether a call with an unknown outcome took effect",
    body: json("Finding"),
    responses: { 204: ["It is recorded."] },
  },
  "GET /approve/{token}": {
    operationId: "showApprovalPage",
    summary: "Show the page behind an approval link",
    isOpen: true,
    responses: approvalPage,
  },
  "POST /approve/{token}": {
    operationId: "submitApprovalPage",
    summary: "Submit that page's form",
    isOpen: true,
    body: form,
    responses: approvalPage,
  },

  "GET /v1/tools": {
    operationId: "listTools",
    summary: "List tools",
    parameters: ["q", "agent", ...paging],
    responses: { 200: ["A page.", json("Tools")] },
  },
  "GET /v1/agents": {
    operationId: "listAgents",
    summary: "List the agents that the caller can talk to",
    responses: { 200: ["All of them.", json("Agents")] },
  },

  "POST /v1/webhooks/{name}": {
    operationId: "receiveWebhook",
    summary: "Deliver an event, signed in its sender's way",
    isOpen: true,
    body: { ...json({ type: "object" }), ...form },
    responses: {
      200: ["A repeat, a handshake or an ignored event. Slack's events get no body.", json("Receipt")],
      202: ["The message is stored.", json("Receipt")],
    },
  },

  "POST /v1/chat": {
    operationId: "submitChat",
    summary: "Send a message or answer approvals, as `useChat` does",
    parameters: ["owner"],
    body: json("ChatRequest"),
    responses: { 200: ["The answer.", uiStream] },
  },
  "GET /v1/chat/{id}": {
    operationId: "loadChat",
    summary: "Get a conversation as UI messages",
    parameters: ["owner"],
    responses: { 200: ["It is empty if it has not begun.", json("Chat")] },
  },
  "GET /v1/chat/{id}/stream": {
    operationId: "resumeChat",
    summary: "Resume a chat's stream",
    parameters: ["owner"],
    responses: { 200: ["The answer, from its start.", uiStream], 204: ["Nothing is running."] },
  },
  "GET /files/{token}/{file}": {
    operationId: "getChatFile",
    summary: "Download a chat's file by its signed address",
    isOpen: true,
    responses: file,
  },
};
