import type { ToolChunk, ToolPart, UiChunk, UiPart } from "./protocol.ts";

/** Does to a stored reply's parts what the AI SDK's client does with the chunk. */
export function applyChunk(parts: UiPart[], chunk: UiChunk): void {
  if ("toolCallId" in chunk) applyToTool(parts, chunk);
  else if (chunk.type === "start-step") parts.push({ type: "step-start" });
  // A stored reply's text comes in one piece.
  else if ("delta" in chunk) parts.push({ type: chunk.id, text: chunk.delta, state: "done" });
  else if ("mediaType" in chunk || "sourceId" in chunk) parts.push(chunk);
  else if ("data" in chunk) {
    const earlier = chunk.id === undefined ? -1 : parts.findIndex((part) => "id" in part && part.id === chunk.id);
    parts[earlier < 0 ? parts.length : earlier] = chunk;
  }
}

function applyToTool(parts: UiPart[], chunk: ToolChunk): void {
  const { toolCallId } = chunk;
  if (chunk.type === "tool-input-available") {
    const { toolName, input, providerExecuted } = chunk;
    parts.push({ type: `tool-${toolName}`, toolCallId, state: "input-available", input, providerExecuted });
    return;
  }
  const part = parts.findLast((part): part is ToolPart => "toolCallId" in part && part.toolCallId === toolCallId);
  if (part) Object.assign(part, changeOf(part, chunk));
}

function changeOf(part: ToolPart, chunk: Exclude<ToolChunk, { type: "tool-input-available" }>): Partial<ToolPart> {
  switch (chunk.type) {
    case "tool-approval-request": {
      const { approvalId: id, approvalDescriptor: descriptor, reason: requestReason } = chunk;
      return { state: "approval-requested", approval: { id, descriptor, requestReason } };
    }
    case "tool-approval-response": {
      const { approvalId: id, approved, reason } = chunk;
      return { state: "approval-responded", approval: { ...part.approval, id, approved, reason } };
    }
    case "tool-output-available":
      return { state: "output-available", output: chunk.output, errorText: undefined };
    case "tool-output-error":
      return { state: "output-error", output: undefined, errorText: chunk.errorText };
    case "tool-output-denied":
      return { state: "output-denied" };
  }
}
