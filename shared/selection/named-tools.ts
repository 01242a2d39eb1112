import type { CatalogTool } from "../runtime/app.ts";
import { extendHash, hashOf, keys, visitPostings } from "./index-format.ts";

/** The tools whose whole names stand anywhere in the text, in any case. One pass, which allocates nothing per word. */
export function namedTools(index: DataView, tools: readonly CatalogTool[], text: string): CatalogTool[] {
  const named = new Set<CatalogTool>();
  const noName = hashOf(keys.name(""));
  let hash = noName;
  let start = 0;
  let end = 0;
  const confirm = (position: number) => {
    const tool = tools[position];
    if (tool && tool.name.toLowerCase() === text.slice(start, end).toLowerCase()) named.add(tool);
  };
  for (; end <= text.length; end++) {
    const code = end < text.length ? nameCode(text.charCodeAt(end)) : 0;
    if (code) hash = extendHash(hash, code);
    else {
      if (end > start) visitPostings(index, hash, confirm);
      hash = noName;
      start = end + 1;
    }
  }
  return [...named];
}

/** The code of a character of `[A-Za-z0-9_-]` in lower case, or 0 for any other. */
function nameCode(code: number): number {
  const lower = code | 0x20;
  if (lower >= 0x61 && lower <= 0x7a) return lower;
  return (code >= 0x30 && code <= 0x39) || code === 0x5f || code === 0x2d ? code : 0;
}
