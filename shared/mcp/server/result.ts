import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/server";
import type { ApprovalView } from "../../approval/view.ts";
import { attachmentsOf } from "../../conversation/attachments.ts";
import type { ToolResult } from "../../conversation/content.ts";
import type { FinishedEvent } from "../../conversation/events.ts";
import type { Log } from "../../conversation/log.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { toBase64, toText } from "../../util/bytes.ts";

export const failure = (text: string): CallToolResult => ({ content: [{ type: "text", text }], isError: true });

const collect = "call it again with the same arguments. That collects the outcome of this call, and starts no other.";

export const stillRunning = (tool: string): CallToolResult =>
  failure(`${tool} is still running. In a while, ${collect}`);

/** The link decides for whoever holds it, so it goes in `_meta`, which is for the client's program and not for its model. */
export function waitingFor(view: ApprovalView): CallToolResult {
  const { id, tool, question, approvers, expiresAt, url } = view;
  const who = approvers.join(" or ") || "your user";
  const state = question
    ? `${tool} is paused until ${who} answers this: ${JSON.stringify(question.message)}.`
    : `${tool} has not run. It waits for the approval of ${who}.`;
  return {
    ...failure(`${state} The approval's id is ${id}, and it expires at ${expiresAt}. Once it is decided, ${collect}`),
    _meta: { "toolround/approval": { id, expiresAt, url } },
  };
}

/** A client gets the whole of a result that was cut for a model. */
export async function toCallResult(
  runtime: Runtime,
  log: Log,
  { result, note }: FinishedEvent,
): Promise<CallToolResult> {
  const { read } = attachmentsOf(runtime.store.attachments, log.conversation.agenda.incarnation?.id ?? "");
  async function blockOf(part: ToolResult["parts"][number]): Promise<ContentBlock> {
    if (part.type === "text") return { type: "text", text: part.text };
    if (part.type === "sources") return { type: "text", text: JSON.stringify(part.sources) };
    const { mediaType: mimeType } = part;
    const data = toBase64(await read(part));
    const [kind] = mimeType.split("/");
    if (kind === "image" || kind === "audio") return { type: kind, data, mimeType };
    const uri = `attachment:///${encodeURIComponent(part.name)}`;
    return { type: "resource", resource: { uri, mimeType, blob: data } };
  }
  const parts: ToolResult["parts"] = result.whole
    ? [{ type: "text", text: toText(await read(result.whole)) }, ...result.parts.filter(({ type }) => type === "file")]
    : result.parts;
  const blocks = await Promise.all(parts.map(blockOf));
  return {
    content: note ? [{ type: "text", text: note }, ...blocks] : blocks,
    ...(result.isError && { isError: true }),
  };
}
