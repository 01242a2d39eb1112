import type { Responses } from "openai/resources/responses/responses";
import type { Entry, ToolSpec } from "../../conversation/content.ts";
import { deepMerge } from "../../util/json.ts";
import { arrayJson, itemsJson, type JsonText, objectJson } from "../common/json-text.ts";
import { keptItems } from "../common/kept-items.ts";
import { effortOf } from "../common/settings.ts";
import type { ModelRequest } from "../provider.ts";
import { itemsOf, toolOf } from "./input.ts";
import { temperatureOf } from "./models.ts";
import { isStrict } from "./strict-schema.ts";

const keptEntries = keptItems((entry: Entry) => itemsJson(itemsOf(entry)));
const keptTools = keptItems((tool: ToolSpec) => JSON.stringify(toolOf(tool)));

export function renderRequest(request: ModelRequest): JsonText {
  const { options, output, traits } = request;
  // Tools that OpenAI runs itself, such as web search, join ours.
  const { tools: hosted, ...extra } = options.providerOptions?.openai ?? {};
  const hostedTools = Array.isArray(hosted) ? hosted : [];
  const effort = effortOf(request);
  const fields = {
    model: request.model,
    instructions: request.instructions || undefined,
    store: false,
    stream: options.stream ?? true,
    include: traits.quirks?.efforts ? ["reasoning.encrypted_content"] : undefined,
    max_output_tokens: options.maxTokens,
    reasoning: effort && { effort },
    temperature: temperatureOf(request, effort),
    prompt_cache_options: options.cache === false && traits.quirks?.cacheOptions ? { mode: "explicit" } : undefined,
    text:
      output?.type === "object"
        ? { format: { type: "json_schema", name: "answer", schema: output, strict: isStrict(output) } }
        : undefined,
    ...choiceOf(request, hostedTools as { type: string }[]),
  };
  const hasTools = request.tools.length + hostedTools.length > 0;
  return objectJson(deepMerge(fields, extra), {
    tools: hasTools ? arrayJson(keptTools(request.tools), itemsJson(hostedTools)) : undefined,
    input: arrayJson(keptEntries(request.entries)),
  });
}

/** Every tool that the model has been shown, by name, and the names of those withdrawn since. */
export function toolsShown({ tools, entries }: ModelRequest): { shown: Map<string, ToolSpec>; withdrawn: Set<string> } {
  const shown = new Map(tools.map((tool) => [tool.name, tool]));
  const withdrawn = new Set<string>();
  for (const entry of entries) {
    if (entry.role !== "tools") continue;
    for (const name of entry.remove) withdrawn.add(name);
    for (const tool of entry.add) {
      shown.set(tool.name, tool);
      withdrawn.delete(tool.name);
    }
  }
  return { shown, withdrawn };
}

type Choice = Pick<Responses.ResponseCreateParams, "tool_choice" | "parallel_tool_calls">;

function choiceOf(request: ModelRequest, hosted: { type: string }[]): Choice {
  const { toolChoice: mode, parallelCalls: parallel_tool_calls } = request;
  const { shown, withdrawn } = toolsShown(request);
  if (shown.size + hosted.length === 0) return {};
  if (typeof mode === "object") return { parallel_tool_calls, tool_choice: { type: "function", name: mode.tool } };
  if (mode === "none" || withdrawn.size === 0) return { parallel_tool_calls, tool_choice: mode };
  const tools = [
    ...[...shown.keys()].filter((name) => !withdrawn.has(name)).map((name) => ({ type: "function", name })),
    ...hosted,
  ];
  return { parallel_tool_calls, tool_choice: tools.length > 0 ? { type: "allowed_tools", mode, tools } : "none" };
}
