import type { CatalogTool } from "../runtime/app.ts";
import { extendHash, hashOf, hasKey, keys, visitPostings } from "./index-format.ts";

export function toolNamed(index: DataView, tools: readonly CatalogTool[], name: string): CatalogTool | undefined {
  let named: CatalogTool | undefined;
  visitPostings(index, hashOf(keys.name(name)), (position) => {
    if (tools[position]?.name === name) named = tools[position];
  });
  return named;
}

/** The tools whose whole names stand anywhere in the text, in any case. One pass, which allocates nothing per word. */
export function namedTools(index: DataView, tools: readonly CatalogTool[], text: string): CatalogTool[] {
  const named = new Set<CatalogTool>();
  const confirm = (hash: number, word: string) =>
    visitPostings(index, hash, (position) => {
      const tool = tools[position];
      if (tool?.name.toLowerCase() === word.toLowerCase()) named.add(tool);
    });
  const noName = hashOf(keys.name(""));
  for (let start = 0; start < text.length; start++) {
    let hash = noName;
    let end = start;
    for (; end < text.length; end++) {
      const code = nameCode(text.charCodeAt(end));
      if (!code) break;
      hash = extendHash(hash, code);
    }
    if (end > start && hasKey(index, hash)) confirm(hash, text.slice(start, end));
    start = end;
  }
  return [...named];
}

/** The code of a character of `[A-Za-z0-9_-]` in lower case, or 0 for any other. */
function nameCode(code: number): number {
  const lower = code | 0x20;
  if (lower >= 0x61 && lower <= 0x7a) return lower;
  return (code >= 0x30 && code <= 0x39) || code === 0x5f || code === 0x2d ? code : 0;
}
