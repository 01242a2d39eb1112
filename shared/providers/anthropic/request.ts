import type { Entry, ToolSpec } from "../../conversation/content.ts";
import { deepMerge } from "../../util/json.ts";
import { planBreakpoints } from "../claude/breakpoints.ts";
import { enforcedOutput, maxTokens, reasoningSettings, toolChoiceOf } from "../claude/settings.ts";
import { strictTools } from "../claude/strict-tools.ts";
import { arrayJson, itemsJson, type JsonText, objectJson } from "../common/json-text.ts";
import { keptItems } from "../common/kept-items.ts";
import { isBlank } from "../common/parts.ts";
import type { ModelRequest } from "../provider.ts";
import { messageJson } from "./messages.ts";

const toolChangeBetas = ["mid-conversation-tool-changes-2026-07-01", "inline-tools-2026-09-15"];

function definition({ name, description, parameters, options }: ToolSpec) {
  const plain = { name, description, input_schema: parameters };
  return options ? deepMerge(plain, options) : plain;
}

/** Without what depends on the other tools of a request. */
const plainJson = (tool: ToolSpec) => JSON.stringify({ ...definition(tool), cache_control: undefined });

const entryJson = (entry: Entry, toolJson = plainJson) =>
  entry.role === "tools" ? toolChangeJson(entry, toolJson) : messageJson(entry);

const keptTools = keptItems(plainJson);
const keptEntries = keptItems(entryJson);

export function renderRequest(request: ModelRequest): { json: JsonText; betas: string[] } {
  const { model, instructions, tools, entries, options } = request;
  const { betas = [], tools: serverTools = [], ...extra } = options.providerOptions?.anthropic ?? {};
  const breakpoints = planBreakpoints(request, Boolean(extra.cache_control));
  const mark = extra.cache_control ?? { type: "ephemeral" };
  const marked = `,"cache_control":${JSON.stringify(mark)}}`;
  const strict = strictTools(request);
  const isPlain = (tool: ToolSpec) => !strict.has(tool) && !breakpoints.tools.has(tool);
  const toolJson = (tool: ToolSpec) => {
    const ownMark = breakpoints.tools.has(tool) ? tool.options?.cache_control : undefined;
    return JSON.stringify({ ...definition(tool), ...(strict.has(tool) && { strict: true }), cache_control: ownMark });
  };

  const messages = keptEntries(entries, (entry, i) => {
    // Every message ends by closing its last block, its content and itself.
    if (i === breakpoints.previous) return `${entryJson(entry, toolJson).slice(0, -3)}${marked}]}`;
    if (entry.role === "tools" && !entry.add.every(isPlain)) return entryJson(entry, toolJson);
  });
  const hasSystem = !isBlank(instructions);
  const definitions = keptTools(tools, (tool, i) => {
    const endsPrefix = breakpoints.prefix && !hasSystem && i === tools.length - 1;
    if (endsPrefix && !breakpoints.tools.has(tool) && !tool.options?.defer_loading)
      return toolJson(tool).slice(0, -1) + marked;
    if (!isPlain(tool)) return toolJson(tool);
  });
  const hosted = itemsJson([serverTools].flat());
  const hasTools = hosted.length + tools.length > 0;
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
    tool_choice: hasTools || changesTools ? toolChoiceOf(request) : undefined,
    cache_control: breakpoints.end ? mark : undefined,
    system: hasSystem
      ? [{ type: "text", text: instructions, cache_control: breakpoints.prefix ? mark : undefined }]
      : undefined,
  };
  return {
    json: objectJson(deepMerge(fields, extra), {
      tools: hasTools ? arrayJson(hosted, definitions) : undefined,
      messages: arrayJson(messages),
    }),
    // Sent from the first request on, so that the first change of tools alters nothing before it.
    betas: [...(request.traits.addsTools || changesTools ? toolChangeBetas : []), ...[betas].flat().map(String)],
  };
}

function toolChangeJson({ add, remove }: Entry & { role: "tools" }, toolJson: (tool: ToolSpec) => string): string {
  const blocks = [
    ...remove.map((name) => JSON.stringify({ type: "tool_removal", tool: { type: "tool_reference", name } })),
    ...add.map((tool) => `{"type":"tool_addition","tool":{"type":"tool_definition","definition":${toolJson(tool)}}}`),
  ];
  return `{"role":"system","content":[${blocks.join()}]}`;
}
