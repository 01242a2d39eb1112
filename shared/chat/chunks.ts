import type { ApprovalView } from "../approval/view.ts";
import type { AttachmentView, MessageView } from "../conversation/feed.ts";
import { type Json, nestsDeeperThan } from "../util/json.ts";
import type { ToolChunk, UiChunk, WholePart } from "./protocol.ts";

/** An address from which a page can load the file without credentials. */
export type FileUrl = (file: AttachmentView) => string;

export const fileParts = (files: AttachmentView[] | undefined, urlOf: FileUrl): WholePart[] =>
  (files ?? []).map((file) => ({ type: "file", url: urlOf(file), mediaType: file.type, filename: file.name }));

/** Pages put a source's URL into a link, so only web addresses count as such. */
export const sourcePart = ({ source, title }: { source: string; title?: string }): WholePart =>
  /^https?:\/\//i.test(source)
    ? { type: "source-url", sourceId: source, url: source, title }
    : { type: "source-document", sourceId: source, mediaType: "text/plain", title: title ?? source };

/** `providerExecuted` tells the page that the call is not for it to run. */
export const callChunk = (call: { id: string; tool: string; arguments: Json }): ToolChunk => ({
  type: "tool-input-available",
  toolCallId: call.id,
  toolName: call.tool,
  input: call.arguments,
  providerExecuted: true,
});

/** A crewmate's result stays in its own conversation. Left open, the part would make the page send its response for ever. */
export const relayedChunk = ({ callId }: ApprovalView): ToolChunk => ({
  type: "tool-output-available",
  toolCallId: callId,
  output: "The decision was passed to the crewmate.",
});

export function resultChunk(result: Extract<MessageView, { role: "tool" }>, wasRefused: boolean): ToolChunk {
  const { callId: toolCallId, text, isError } = result;
  if (wasRefused) return { type: "tool-output-denied", toolCallId };
  if (isError) return { type: "tool-output-error", toolCallId, errorText: text };
  return { type: "tool-output-available", toolCallId, output: asData(text) };
}

/** The page posts its history back, so an output must stay well inside the limit on nesting. */
const deepestOutput = 32;

/** A tool's data is stored as JSON text, and a page wants the object. */
function asData(text: string): Json {
  if (!/^[[{]/.test(text)) return text;
  try {
    const data = JSON.parse(text);
    return nestsDeeperThan(data, deepestOutput) ? text : data;
  } catch {
    return text;
  }
}

/** A page shows buttons for a request, so what is another's to decide comes as data until it is decided. */
export const approvalChunk = (approval: ApprovalView): UiChunk =>
  isRequesters(approval) ? requestChunk(approval) : statusChunk(approval);

export function decisionChunks(approval: ApprovalView): UiChunk[] {
  const { id: approvalId, callId: toolCallId, status, decision } = approval;
  const approved = status === "approved";
  return [
    ...(isRequesters(approval) ? [] : [statusChunk(approval), requestChunk(approval)]),
    { type: "tool-approval-response", toolCallId, approvalId, approved, reason: decision?.reason },
  ];
}

const isRequesters = ({ approvers }: ApprovalView): boolean => approvers.length === 0;

function requestChunk({ id, callId, description, editable, caution, question, expiresAt }: ApprovalView): ToolChunk {
  return {
    type: "tool-approval-request",
    toolCallId: callId,
    approvalId: id,
    approvalDescriptor: { description, editable, question, expiresAt },
    reason: question?.message ?? caution,
  };
}

const statusChunk = ({ id, callId, tool, approvers, status, expiresAt }: ApprovalView): WholePart => ({
  type: "data-approval",
  id,
  data: { toolCallId: callId, tool, approvers, status, expiresAt },
});
