import type { Entry, ToolResult } from "../../shared/conversation/content.ts";
import type { ModelReply } from "../../shared/providers/provider.ts";

export const userSays = (text: string): Entry => ({ role: "user", parts: [{ type: "text", text }] });

const done: ToolResult = { parts: [{ type: "text", text: "Done" }] };

/** The history after a reply to "Hello" has been stored and loaded, and its calls have been answered. */
export function afterReply(reply: ModelReply["parts"], result = done): Entry[] {
  const parts = JSON.parse(JSON.stringify(reply)).map((part, i) =>
    part.type === "call" ? { ...part, id: `ours_${i}`, arguments: JSON.parse(part.arguments || "{}") } : part,
  );
  const results = parts.filter(({ type }) => type === "call").map((call) => ({ call, result }));
  return [
    userSays("Hello"),
    { role: "assistant", parts },
    results.length > 0 ? { role: "results", results } : userSays("Go on"),
  ];
}
