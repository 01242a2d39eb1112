import type { Responses } from "openai/resources/responses/responses";
import type { Entry, InputPart, ReplyPart, ToolSpec } from "../../conversation/content.ts";
import { deepMerge, isRecord } from "../../util/json.ts";
import { isBlank, legalName, wireId } from "../common/parts.ts";
import { dataUrl, isFile, joinedText, piecesOf } from "../common/pieces.ts";

type Item = Responses.ResponseInputItem;

export function toolOf({ name, description, parameters, strict = false, options }: ToolSpec): Responses.FunctionTool {
  // Left out, `strict` would let the API rewrite the schema so that every optional property is filled in.
  return deepMerge<Responses.FunctionTool>({ type: "function", name, description, parameters, strict }, options);
}

export function itemsOf(entry: Entry): Item[] {
  switch (entry.role) {
    case "user":
      return [{ role: "user", content: contentOf(piecesOf(entry)) }];
    case "assistant":
      return replyItems(entry.parts);
    case "results":
      return entry.results.map(({ call, result }) => ({
        type: "function_call_output",
        call_id: wireId(call),
        output: contentOf(piecesOf(result)),
      }));
    case "tools":
      // A tool is withdrawn through the request's `tool_choice`.
      return entry.add.length > 0
        ? [{ type: "additional_tools", role: "developer", tools: entry.add.map(toolOf) }]
        : [];
  }
}

function contentOf(pieces: InputPart[]): string | Responses.ResponseInputContent[] {
  if (!pieces.some(isFile)) return joinedText(pieces);
  return pieces.map((piece) => {
    if (!isFile(piece)) return { type: "input_text", text: piece.text };
    if (piece.mediaType.startsWith("image/")) return { type: "input_image", image_url: dataUrl(piece), detail: "auto" };
    return { type: "input_file", filename: piece.name, file_data: dataUrl(piece) };
  });
}

function replyItems(parts: ReplyPart[]): Item[] {
  const items: Item[] = [];
  for (const part of parts) {
    const item = replyItem(part);
    if (item) items.push(item);
  }
  // The API refuses reasoning that led to nothing, as that of a reply which was cut short.
  while (items.at(-1)?.type === "reasoning") items.pop();
  return items;
}

/** `native` holds what an output item had beyond the part's own fields. */
function replyItem(part: ReplyPart): Item | undefined {
  const native = isRecord(part.native) ? part.native : undefined;
  if (part.type === "reasoning") return native as Item | undefined;
  if (part.type === "call") {
    const { arguments: written = JSON.stringify(part.arguments), ...rest } = native ?? {};
    return {
      ...rest,
      type: "function_call",
      call_id: wireId(part),
      name: legalName(part.name),
      arguments: `${written}`,
    };
  }
  if (!native) return isBlank(part.text) ? undefined : { role: "assistant", content: part.text };
  const content = [{ type: "output_text", text: part.text, annotations: [] }];
  return { ...native, type: "message", role: "assistant", status: "completed", content } as Item;
}
