import type { Entry, ToolSpec } from "../../conversation/content.ts";
import { deepMerge } from "../../util/json.ts";
import { planBreakpoints } from "../claude/breakpoints.ts";
import { enforcedOutput, maxTokens, reasoningSettings, toolChoiceOf } from "../claude/settings.ts";
import { strictTools } from "../claude/strict-tools.ts";
import { arrayJson, itemsJson, objectJson, once } from "../common/json-text.ts";
import { isBlank } from "../common/parts.ts";
import type { ModelRequest } from "../provider.ts";
import { messageJson } from "./messages.ts";

const toolChangeBetas = ["mid-conversation-tool-changes-2026-07-01", "inline-tools-2026-09-15"];

function definition({ name, description, parameters, options }: ToolSpec) {
  const plain = { name, description, input_schema: parameters };
  return options ? deepMerge(plain, options) : plain;
}

/** Without what depends on the other tools of a request. */
const plainJson = once((tool: ToolSpec) => JSON.stringify({ ...definition(tool), cache_control: undefined }));

export function renderRequest(request: ModelRequest): { json: string; betas: string[] } {
  const { model, instructions, tools, entries, options } = request;
  const { betas = [], tools: serverTools = [], ...extra } = options.providerOptions?.anthropic ?? {};
  const breakpoints = planBreakpoints(request, Boolean(extra.cache_control));
  const mark = extra.cache_control ?? { type: "ephemeral" };
  const marked = `,"cache_control":${JSON.stringify(mark)}}`;
  const strict = strictTools(request);
  const toolJson = (tool: ToolSpec) => {
    const ownMark = breakpoints.tools.has(tool) ? tool.options?.cache_control : undefined;
    if (!ownMark && !strict.has(tool)) return plainJson(tool);
    return JSON.stringify({ ...definition(tool), ...(strict.has(tool) && { strict: true }), cache_control: ownMark });
  };

  const messages = entries.map((entry, i) => {
    const json = entry.role === "tools" ? toolChangeJson(entry, toolJson) : messageJson(entry);
    // Every message ends by closing its last block, its content and itself.
    return i === breakpoints.previous ? `${json.slice(0, -3)}${marked}]}` : json;
  });
  const definitions = tools.map(toolJson);
  const hasSystem = !isBlank(instructions);
  const last = tools.at(-1);
  if (breakpoints.prefix && !hasSystem && last && !breakpoints.tools.has(last) && !last.options?.defer_loading) {
    definitions[tools.length - 1] = toolJson(last).slice(0, -1) + marked;
  }
  const toolsJson = arrayJson([itemsJson([serverTools].flat()), ...definitions]);
  const changesTools = entries.some(({ role }) => role === "tools");

  const { thinking, effort, temperature } = reasoningSettings(request);
  const schema = enforcedOutput(request);
  const fields = {
    model,
    max_tokens: maxTokens(request),
    stream: options.stream ?? true,
    thinking,
    temperature,
    output_config: effort || schema ? { effort, format: schema && { type: "json_schema", schema } } : undefined,
    tool_choice: toolsJson !== "[]" || changesTools ? toolChoiceOf(request) : undefined,
    cache_control: breakpoints.end ? mark : undefined,
    system: hasSystem
      ? [{ type: "text", text: instructions, cache_control: breakpoints.prefix ? mark : undefined }]
      : undefined,
  };
  return {
    json: objectJson(deepMerge(fields, extra), {
      tools: toolsJson === "[]" ? undefined : toolsJson,
      messages: arrayJson(messages),
    }),
    // Sent from the first request on, so that the first change of tools alters nothing before it.
    betas: [...(request.traits.addsTools || changesTools ? toolChangeBetas : []), ...[betas].flat().map(String)],
  };
}

function toolChangeJson({ add, remove }: Entry & { role: "tools" }, toolJson: (tool: ToolSpec) => string): string {
  const blocks = [
    itemsJson(remove.map((name) => ({ type: "tool_removal", tool: { type: "tool_reference", name } }))),
    ...add.map((tool) => `{"type":"tool_addition","tool":{"type":"tool_definition","definition":${toolJson(tool)}}}`),
  ];
  return `{"role":"system","content":${arrayJson(blocks)}}`;
}
