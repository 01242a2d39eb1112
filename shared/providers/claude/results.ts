import type { ToolResult } from "../../conversation/content.ts";
import { isBlank, isTextFile } from "../common/parts.ts";

export type ResultPart = ToolResult["parts"][number];

export function saysSomething(part: ResultPart): boolean {
  return part.type === "text" ? !isBlank(part.text) : part.type === "file" || part.sources.length > 0;
}

/**
 * An error may hold only text, and search results may not be mixed with anything else.
 * What cannot go `inside` a result goes `after` the last result of its message.
 */
export function splitResult({ parts, isError }: ToolResult): { inside: ResultPart[]; after: ResultPart[] } {
  const said = parts.filter(saysSomething);
  const mixed = said.some(({ type }) => type !== "sources");
  const fits = (part: ResultPart) => {
    if (part.type === "sources") return !mixed && !isError;
    return part.type === "text" || isTextFile(part) || !isError;
  };
  return { inside: said.filter(fits), after: said.filter((part) => !fits(part)) };
}
