import type { Citation } from "../../conversation/content.ts";
import type { JsonObject } from "../../util/json.ts";
import type { ModelCall, ModelIo } from "../provider.ts";
import type { CallDelta, Delta } from "./chunk.ts";

/** A reply as far as it has arrived. */
export interface Draft {
  text: string;
  citations: Citation[];
  refused: boolean;
  reasoning: string;
  reasoningField?: "reasoning" | "reasoning_content";
  details: JsonObject[];
  calls: { index: number | undefined; call: ModelCall }[];
}

export const emptyDraft = (): Draft => ({
  text: "",
  citations: [],
  refused: false,
  reasoning: "",
  details: [],
  calls: [],
});

export function addDelta(draft: Draft, delta: Delta, io: ModelIo): void {
  const { content, refusal } = delta;
  const thought = delta.reasoning_content || delta.reasoning;
  if (thought) draft.reasoningField = delta.reasoning_content ? "reasoning_content" : "reasoning";
  addText(draft, "reasoning", thought, io);
  if (Array.isArray(content)) {
    for (const piece of content) {
      for (const { text } of piece.thinking ?? []) addText(draft, "reasoning", text, io);
      addText(draft, "text", piece.text, io);
    }
  } else addText(draft, "text", content, io);
  if (refusal) draft.refused = true;
  addText(draft, "text", refusal, io);
  for (const detail of delta.reasoning_details ?? []) addDetail(draft.details, detail);
  for (const { url_citation: cited } of delta.annotations ?? []) {
    if (cited) draft.citations.push({ source: cited.url, title: cited.title });
  }
}

function addText(draft: Draft, kind: "text" | "reasoning", text: string | null | undefined, io: ModelIo): void {
  if (!text) return;
  draft[kind] += text;
  io.onDelta(kind, text);
}

/** A block of text or summary arrives in pieces, and its signature comes last. */
function addDetail(details: JsonObject[], detail: JsonObject): void {
  const last = details.at(-1);
  const field = detail.type === "reasoning.summary" ? "summary" : detail.type === "reasoning.text" && "text";
  if (!field || !last || last.type !== detail.type || last.index !== detail.index || last.signature)
    details.push(detail);
  else Object.assign(last, detail, { [field]: `${last[field] ?? ""}${detail[field] ?? ""}` });
}

export function addCall({ calls }: Draft, delta: CallDelta): void {
  const { index, id, function: piece, extra_content } = delta;
  let call = calls.findLast((known) => index === undefined || known.index === index)?.call;
  if (!call || startsAnother(call, delta)) {
    call = { type: "call", name: "", arguments: "" };
    calls.push({ index, call });
  }
  if (id) call.providerId ??= id;
  if (extra_content) call.native = { extra_content };
  call.name ||= piece?.name ?? "";
  const written = piece?.arguments ?? "";
  call.arguments += typeof written === "string" ? written : JSON.stringify(written);
}

/** Some servers number no call, or every call 0. Others repeat a call's name, which must not double the call. */
function startsAnother(call: ModelCall, { id, function: piece }: CallDelta): boolean {
  if (!call.name || !piece?.name) return false;
  if (piece.name !== call.name) return true;
  if (id && call.providerId) return id !== call.providerId;
  const opens = typeof piece.arguments === "string" ? piece.arguments.startsWith("{") : Boolean(piece.arguments);
  return opens && call.arguments.trimEnd().endsWith("}");
}
