import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import { attachment } from "../../tool/attachment.ts";
import type { Attachment } from "../../tool/returned.ts";
import { fromBase64 } from "../../util/bytes.ts";
import { isRecord, sameJson } from "../../util/json.ts";
import type { Endpoint } from "./endpoint.ts";

/** A server's result as a tool of ours would have returned it. */
export function toReturned({ content = [], structuredContent, isError }: CallToolResult, endpoint: Endpoint): unknown {
  const pieces = content.map(pieceOf);
  if (structuredContent !== undefined && !pieces.some((piece) => repeats(piece, structuredContent)))
    pieces.push(JSON.stringify(structuredContent));
  const files = pieces.filter((piece) => typeof piece !== "string");
  const text = pieces.filter((piece) => typeof piece === "string").join("\n");
  if (isError)
    return {
      error: endpoint.redact(text) || "The tool failed, and did not say why.",
      ...(files.length > 0 && { files }),
    };
  if (files.length === 0) return endpoint.hideCredentials(text);
  return pieces.map((piece) => (typeof piece === "string" ? endpoint.hideCredentials(piece) : piece));
}

function pieceOf(block: ContentBlock): string | Attachment {
  switch (block.type) {
    case "text":
      return block.text;
    case "image":
    case "audio":
      return attachment(fromBase64(block.data), { type: block.mimeType });
    case "resource_link":
      return [`${block.title ?? block.name}: ${block.uri}`, block.description].filter(Boolean).join("\n");
    case "resource": {
      const { resource } = block;
      if ("text" in resource) return `${resource.uri}:\n${resource.text}`;
      return attachment(fromBase64(resource.blob), { type: resource.mimeType, name: resource.uri.split("/").pop() });
    }
  }
}

/** Most servers give their structured content as text too, and some wrap a plain value in `{ result }`. */
function repeats(piece: string | Attachment, structured: unknown): boolean {
  if (typeof piece !== "string") return false;
  const forms = [
    structured,
    ...(isRecord(structured) && Object.keys(structured).length === 1 ? Object.values(structured) : []),
  ];
  try {
    return forms.includes(piece) || forms.some((form) => sameJson(JSON.parse(piece), form));
  } catch {
    return false;
  }
}
