import type { Entry, ToolSpec } from "../../conversation/content.ts";
import { isRecord } from "../../util/json.ts";
import type { ModelRequest } from "../provider.ts";
import { definedTools } from "./strict-tools.ts";

const limit = 4;

/** The cache looks this many blocks back from a breakpoint, and no further. */
const lookback = 20;

export interface Breakpoints {
  /** Tools whose own mark is sent. */
  tools: ReadonlySet<ToolSpec>;
  /** After the tools and the instructions, which other conversations share. */
  prefix: boolean;
  /** The index of the entry that ended the request before this one, when that is too far back to be found. */
  previous?: number;
  end: boolean;
}

export const markOf = ({ options }: ToolSpec) => options?.cache_control ?? options?.cachePoint;

export const lastsAnHour = (mark: unknown): boolean => isRecord(mark) && mark.ttl === "1h";

/** Shares out the breakpoints: first to the user's own marks, then to ours in order of what they save. */
export function planBreakpoints(request: ModelRequest, endMarked = false): Breakpoints {
  const { tools, entries, options } = request;
  const marked = definedTools(request).filter(markOf);
  // A short-lived mark may not come before a long-lived one. Any mark covers all that is before it.
  const lastLong = marked.findLastIndex((tool) => lastsAnHour(markOf(tool)));
  const ordered = marked.filter((tool, i) => i > lastLong || lastsAnHour(markOf(tool)));
  const kept = ordered.length + Number(endMarked) > limit ? ordered.slice(1 - limit) : ordered;

  let free = options.cache === false ? 0 : limit - kept.length - Number(endMarked);
  const end = endMarked || free-- > 0;
  const beforeLong = kept.some((tool) => lastsAnHour(markOf(tool)) && !tools.includes(tool));
  const previous = beforeLong ? undefined : distantEnd(entries);
  return {
    tools: new Set(kept),
    end,
    previous: previous !== undefined && free-- > 0 ? previous : undefined,
    prefix: !beforeLong && free > 0,
  };
}

function distantEnd(entries: readonly Entry[]): number | undefined {
  const reply = entries.findLastIndex(({ role }) => role === "assistant");
  if (reply < 1) return undefined;
  return entries.slice(reply).reduce((sum, entry) => sum + blocksIn(entry), 0) >= lookback ? reply - 1 : undefined;
}

function blocksIn(entry: Entry): number {
  if (entry.role === "tools") return entry.add.length + entry.remove.length;
  if (entry.role === "results") return entry.results.reduce((sum, { result }) => sum + 1 + result.parts.length, 0);
  return entry.parts.length;
}
