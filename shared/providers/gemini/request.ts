import type { Entry, ToolSpec } from "../../conversation/content.ts";
import { deepMerge, isRecord } from "../../util/json.ts";
import { oncePerObject } from "../../util/once-per-object.ts";
import { arrayJson, itemsJson, type JsonText, objectJson } from "../common/json-text.ts";
import { keptItems } from "../common/kept-items.ts";
import { effortOf, mustCall } from "../common/settings.ts";
import type { ModelRequest } from "../provider.ts";
import { isSent, partsOf } from "./contents.ts";
import { inDialect } from "./schema.ts";

const keptParts = oncePerObject((entry: Entry) => itemsJson(partsOf(entry, false)));
const keptLegacyParts = oncePerObject((entry: Entry) => itemsJson(partsOf(entry, true)));

const keptDeclarations = keptItems(({ name, description, parameters, options }: ToolSpec) =>
  JSON.stringify(deepMerge({ name, description, parametersJsonSchema: parameters }, options)),
);

export function renderRequest(request: ModelRequest): JsonText {
  const { instructions, options } = request;
  // Tools that Google runs itself, such as search, join ours.
  const { tools: hosted, ...extra } = options.providerOptions?.gemini ?? {};
  const tools = [
    request.tools.length > 0
      ? objectJson({}, { functionDeclarations: arrayJson(keptDeclarations(request.tools)) })
      : "",
    Array.isArray(hosted) ? itemsJson(hosted) : "",
  ];
  const { entries, continuationToken } = resumed(request.entries);
  const fields = {
    systemInstruction: instructions ? { parts: [{ text: instructions }] } : undefined,
    toolConfig: request.tools.length > 0 ? { functionCallingConfig: choiceOf(request) } : undefined,
    generationConfig: {
      maxOutputTokens: options.maxTokens,
      temperature: options.temperature,
      thinkingConfig: thinkingOf(request),
      ...formatOf(request),
    },
    continuationToken,
  };
  return objectJson(deepMerge(fields, extra), {
    tools: tools.some(Boolean) ? arrayJson(...tools) : undefined,
    contents: contentsJson(entries.filter(isSent), request.traits.quirks?.legacy ? keptLegacyParts : keptParts),
  });
}

const contentsJson = (entries: readonly Entry[], partsJson: typeof keptParts): JsonText =>
  entries.length > 0
    ? ["[", entries.map((entry, i) => [opening(entry, entries[i - 1]), partsJson(entry)]), "]}]"]
    : "[]";

/** Replies that follow one another are one turn, because a call must come straight after the user's. */
function opening({ role }: Entry, before: Entry | undefined): JsonText {
  if (role === "assistant" && before?.role === "assistant") return ",";
  const turn = role === "assistant" ? '{"role":"model","parts":[' : '{"role":"user","parts":[';
  return before ? ["]},", turn] : turn;
}

/** A paused reply goes on from its token, with the request that began it and none of its own parts. */
function resumed(entries: readonly Entry[]): { entries: readonly Entry[]; continuationToken?: unknown } {
  const last = entries.at(-1);
  const native = last?.role === "assistant" ? last.parts.at(-1)?.native : undefined;
  if (!isRecord(native) || !native.continuationToken) return { entries };
  const start = entries.findLastIndex((entry) => entry.role !== "assistant") + 1;
  return { entries: entries.slice(0, start), continuationToken: native.continuationToken };
}

function choiceOf({ toolChoice, tools }: ModelRequest): object {
  if (typeof toolChoice === "object") return { mode: "ANY", allowedFunctionNames: [toolChoice.tool] };
  const auto = tools.some((tool) => tool.strict) ? "VALIDATED" : "AUTO";
  return { mode: { auto, none: "NONE", required: "ANY" }[toolChoice] };
}

const budgets = { none: 0, low: 1024, medium: 8192, high: 16_384, max: 24_576 };
const leastProBudget = 128;

function thinkingOf(request: ModelRequest): object | undefined {
  const { reasoning } = request.options;
  if (!reasoning) return undefined;
  const includeThoughts = reasoning !== "none";
  if (request.traits.quirks?.thinkingBudget) {
    const least = request.model.includes("-pro") ? leastProBudget : 0;
    return { includeThoughts, thinkingBudget: Math.max(budgets[reasoning], least) };
  }
  const thinkingLevel = effortOf(request)?.toUpperCase();
  return thinkingLevel ? { includeThoughts, thinkingLevel } : undefined;
}

function formatOf(request: ModelRequest): object | undefined {
  const { output, tools, traits } = request;
  // JSON mode is refused with a forced call, and by older models with any tools.
  if (!output || mustCall(request) || (traits.quirks?.legacy && tools.length > 0)) return undefined;
  return { responseMimeType: "application/json", responseJsonSchema: inDialect(output) };
}
