import type { ToolSpec } from "../../conversation/content.ts";
import { oncePerObject } from "../../util/once-per-object.ts";
import type { ModelRequest } from "../provider.ts";
import { countOptional, mostOptional } from "./schema.ts";

const mostStrict = 20;

const optionalIn = oncePerObject((tool: ToolSpec) => countOptional(tool.parameters));

/** Every tool that the epoch has defined, in the order of the request. */
export function definedTools({ tools, entries }: ModelRequest): ToolSpec[] {
  const defined = [...tools];
  for (const entry of entries) if (entry.role === "tools") defined.push(...entry.add);
  return defined;
}

/**
 * The strict tools that fit the API's limits for one request. The rest go as ordinary tools, whose arguments the
 * round checks. First come, first served, so that a later tool never changes how an earlier one was sent.
 */
export function strictTools(request: ModelRequest): ReadonlySet<ToolSpec> {
  const strict = new Set<ToolSpec>();
  let optional = 0;
  for (const tool of request.traits.quirks?.enforcesSchemas ? definedTools(request) : []) {
    if (!tool.strict || strict.size === mostStrict || optional + optionalIn(tool) > mostOptional) continue;
    optional += optionalIn(tool);
    strict.add(tool);
  }
  return strict;
}
