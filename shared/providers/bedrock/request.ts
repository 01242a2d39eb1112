import type { ToolSpec } from "../../conversation/content.ts";
import { deepMerge, isRecord } from "../../util/json.ts";
import { type Breakpoints, lastsAnHour, markOf, planBreakpoints } from "../claude/breakpoints.ts";
import { enforcedOutput, maxTokens, reasoningSettings, toolChoiceOf } from "../claude/settings.ts";
import { strictTools } from "../claude/strict-tools.ts";
import { arrayJson, type JsonText, objectJson } from "../common/json-text.ts";
import { keptItems } from "../common/kept-items.ts";
import { isBlank } from "../common/parts.ts";
import type { ModelRequest } from "../provider.ts";
import { messagesJson } from "./messages.ts";
import { familyOf } from "./traits.ts";

const cachePoint = (mark?: unknown) => ({ cachePoint: { type: "default", ttl: lastsAnHour(mark) ? "1h" : undefined } });

function toolJson({ name, description, parameters, options }: ToolSpec, strict?: true): string {
  const spec = { name, description: description || undefined, inputSchema: { json: parameters }, strict };
  // In Converse a cache mark is an entry of its own.
  return JSON.stringify({ toolSpec: { ...deepMerge(spec, options), cache_control: undefined, cachePoint: undefined } });
}

const keptTools = keptItems(toolJson);

/** A history with calls in it is refused without a `toolConfig`, and that is refused without a tool. */
const placeholder: ToolSpec = {
  name: "no_tools",
  description: "No tool is available now. Never call this.",
  parameters: { type: "object", properties: {} },
};

export function renderRequest(request: ModelRequest): JsonText {
  const { traits, entries, options, instructions } = request;
  const family = familyOf(traits);
  const planned = traits.quirks?.cache ? planBreakpoints(request) : undefined;
  // Nova takes a cache point after the instructions, but not among tools or after their results.
  const breakpoints = family === "claude" ? planned : undefined;
  const suffix = (i: number) =>
    i === breakpoints?.previous || (breakpoints?.end && i === entries.length - 1)
      ? `,${JSON.stringify(cachePoint())}`
      : "";

  const { toolChoice, rule, ...settings } = family === "claude" ? claudeSettings(request) : otherSettings(request);
  const texts = [instructions, rule ?? ""].filter((text) => !isBlank(text)).map((text) => ({ text }));
  const { toolConfig: ownTools, ...extra } = options.providerOptions?.bedrock ?? {};
  const fields = {
    ...settings,
    system: texts.length > 0 ? [...texts, ...(planned?.prefix ? [cachePoint()] : [])] : undefined,
  };
  const tools = toolsJson(request, breakpoints);
  return objectJson(deepMerge(fields, extra), {
    toolConfig: tools && objectJson({ toolChoice, ...(isRecord(ownTools) && ownTools) }, { tools }),
    messages: messagesJson(entries, family, suffix),
  });
}

function toolsJson(request: ModelRequest, breakpoints: Breakpoints | undefined): JsonText | undefined {
  const { tools, entries } = request;
  const offered = tools.length === 0 && entries.some(({ role }) => role === "results") ? [placeholder] : tools;
  if (offered.length === 0) return undefined;
  const strict = strictTools(request);
  const definitions = keptTools(offered, (tool) => {
    const mark = breakpoints?.tools.has(tool) ? `,${JSON.stringify(cachePoint(markOf(tool)))}` : "";
    if (mark || strict.has(tool)) return toolJson(tool, strict.has(tool) || undefined) + mark;
  });
  return arrayJson(definitions);
}

function forcedChoice({ toolChoice }: ModelRequest) {
  if (toolChoice === "required") return { any: {} };
  return typeof toolChoice === "object" ? { tool: { name: toolChoice.tool } } : undefined;
}

/** Converse has neither `none` nor a parallel switch, but hands Claude's own field through. */
function claudeSettings(request: ModelRequest) {
  const { thinking, effort, temperature } = reasoningSettings(request);
  const lacking = request.tools.length > 0 && (request.toolChoice === "none" || !request.parallelCalls);
  const own = {
    thinking,
    output_config: effort && { effort },
    tool_choice: lacking ? toolChoiceOf(request) : undefined,
  };
  const schema = enforcedOutput(request);
  return {
    inferenceConfig: { maxTokens: maxTokens(request), temperature },
    additionalModelRequestFields: Object.values(own).some(Boolean) ? own : undefined,
    outputConfig: schema && {
      textFormat: {
        type: "json_schema",
        structure: { jsonSchema: { name: "answer", schema: JSON.stringify(schema) } },
      },
    },
    toolChoice: lacking ? undefined : forcedChoice(request),
    rule: undefined,
  };
}

/** Other models are asked in words, and the round refuses the calls that break the rule. */
function otherSettings(request: ModelRequest) {
  const { model, tools, toolChoice, parallelCalls, options } = request;
  const effort = options.reasoning === "max" ? "high" : options.reasoning;
  const reasons = effort && effort !== "none" && model.includes("nova-2");
  const rule =
    toolChoice === "none" ? "Do not call any tool now." : parallelCalls ? "" : "Call at most one tool at a time.";
  return {
    // Nova refuses both settings at its highest effort.
    inferenceConfig:
      reasons && effort === "high" ? undefined : { maxTokens: options.maxTokens, temperature: options.temperature },
    additionalModelRequestFields: reasons
      ? { reasoningConfig: { type: "enabled", maxReasoningEffort: effort } }
      : undefined,
    toolChoice: forcedChoice(request),
    rule: tools.length > 0 ? rule : undefined,
  };
}
