import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/server";
import type { ApprovalView } from "../../approval/view.ts";
import { describeTime } from "../../approval/wording.ts";
import { attachmentsOf } from "../../conversation/attachments.ts";
import type { FilePart, ToolResult } from "../../conversation/content.ts";
import type { FinishedEvent } from "../../conversation/events.ts";
import type { Log } from "../../conversation/log.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { toBase64, toText } from "../../util/bytes.ts";

const textBlock = (text: string): ContentBlock => ({ type: "text", text });

export const failure = (text: string): CallToolResult => ({ content: [textBlock(text)], isError: true });

/** `remark` is ours, and follows what the tool said. */
export async function outcome(
  runtime: Runtime,
  log: Log,
  { result, note }: FinishedEvent,
  remark?: string,
): Promise<CallToolResult> {
  const blocks = await Promise.all(result.parts.map((part) => blocksOf(runtime, log, part)));
  const remarks = [note, remark].flatMap((text) => (text ? textBlock(text) : []));
  return { content: [...blocks.flat(), ...remarks], isError: result.isError };
}

async function blocksOf(runtime: Runtime, log: Log, part: ToolResult["parts"][number]): Promise<ContentBlock[]> {
  if (part.type === "text") return [textBlock(part.text)];
  if (part.type === "sources")
    return part.sources.map(({ source, title, text }) => textBlock(`${title}: ${source}\n${text}`));
  const path = `/v1/conversations/${log.key.id}/attachments/${part.id}`;
  const attachments = attachmentsOf(runtime.store.attachments, log.conversation.agenda.incarnation?.id ?? "");
  // The tool has run, so a file that cannot be read yet must not make the call look failed.
  const bytes = await attachments.read(part).catch(() => undefined);
  return [bytes ? fileBlock(part, bytes) : textBlock(`The file ${part.name} will shortly be at ${path}.`)];
}

function fileBlock({ id, name, mediaType: mimeType }: FilePart, bytes: Uint8Array): ContentBlock {
  const [type] = mimeType.split("/");
  if (type === "image" || type === "audio") return { type, mimeType, data: toBase64(bytes) };
  const uri = `attachment://${id}/${encodeURIComponent(name)}`;
  const contents = type === "text" ? { text: toText(bytes) } : { blob: toBase64(bytes) };
  return { type: "resource", resource: { uri, mimeType, ...contents } };
}

/** Whoever holds the link can approve, so it goes in `_meta`, for the client, and not in the text, for its model. */
export function pending(
  { id, url, tool, question, approvers, expiresAt }: ApprovalView,
  fault?: string,
): CallToolResult {
  const who = approvers.join(" or ") || "the user";
  const wait = question
    ? `${tool} has not finished. It waits for ${who} to answer: ${question.message}`
    : `${tool} has not run. It waits for ${who} to approve it.`;
  const lines = [
    fault,
    wait,
    `The request's id in Toolround is ${id}, and it expires on ${describeTime(expiresAt)}.`,
    `Once that is done, call ${tool} again with the same arguments to get the outcome. That does not run it twice.`,
  ];
  return { ...failure(lines.filter(Boolean).join("\n")), _meta: { "toolround/approval": { id, url, expiresAt } } };
}
