import type { CallPart, Entry, ToolResult, ToolSpec } from "../../shared/conversation/content.ts";

// Short ways to write a history.

export const text = (words: string) => ({ type: "text" as const, text: words });

export const user = (...parts): Entry => ({
  role: "user",
  parts: parts.map((part) => (typeof part === "string" ? text(part) : part)),
});

export const assistant = (...parts): Entry => ({ ...user(...parts), role: "assistant" }) as Entry;

export const call = (id: string, name = "lookup", input = {}): CallPart => ({
  type: "call",
  id,
  name,
  arguments: input,
});

/** A reply of calls, and their results. */
export function exchange(...results: ToolResult[]): Entry[] {
  const paired = results.map((result) => ({ call: call(crypto.randomUUID().slice(0, 8)), result }));
  return [assistant(...paired.map(({ call }) => call)), { role: "results", results: paired }];
}

export const spec = (name: string, fields: Partial<ToolSpec> = {}): ToolSpec => ({
  name,
  description: `The ${name} tool.`,
  parameters: { type: "object", properties: {} },
  ...fields,
});
