import type {
  BetaOutputConfig,
  BetaThinkingConfigParam,
  BetaToolChoice,
} from "@anthropic-ai/sdk/resources/beta/messages";
import type { Entry } from "../../conversation/content.ts";
import type { JsonSchema } from "../../util/json.ts";
import type { ModelRequest } from "../provider.ts";
import { strictSchema } from "./schema.ts";

const budgets = { low: 2000, medium: 8000, high: 16_000, max: 24_000 };
const smallestBudget = 1024;

export const maxTokens = ({ options, traits }: ModelRequest): number => options.maxTokens ?? traits.maxOutputTokens;

export function reasoningSettings(request: ModelRequest): {
  thinking?: BetaThinkingConfigParam;
  effort?: BetaOutputConfig["effort"];
  temperature?: number;
} {
  const { options, traits, toolChoice } = request;
  const style = traits.quirks?.thinking;
  const temperature = traits.quirks?.temperature ? options.temperature : undefined;
  const { reasoning } = options;
  if (!style || !reasoning) return { temperature };
  if (reasoning === "none")
    return style === "always" ? { effort: "low" } : { thinking: { type: "disabled" }, temperature };

  // The API refuses a request that both asks for thinking and forces a tool.
  const forced = toolChoice !== "auto" && toolChoice !== "none";
  if (style !== "budget") {
    return { thinking: forced ? undefined : { type: "adaptive", display: "summarized" }, effort: reasoning };
  }
  const budget = Math.min(budgets[reasoning], Math.floor(maxTokens(request) * 0.75));
  if (forced || budget < smallestBudget || beganWithoutThinking(request.entries)) return { temperature };
  return { thinking: { type: "enabled", budget_tokens: budget } };
}

/** Thinking on a budget cannot be switched on in the middle of a run of tool calls. */
function beganWithoutThinking(entries: readonly Entry[]): boolean {
  let first: Entry | undefined;
  for (let i = entries.length - 1; i >= 0; i--) {
    if (entries[i]?.role !== "assistant") continue;
    if (entries[i + 1]?.role !== "results") break;
    first = entries[i];
  }
  return first?.role === "assistant" && first.parts[0]?.type !== "reasoning";
}

/** Undefined when the default will do. */
export function toolChoiceOf({ toolChoice, parallelCalls }: ModelRequest): BetaToolChoice | undefined {
  if (toolChoice === "none") return { type: "none" };
  const disable_parallel_tool_use = parallelCalls ? undefined : true;
  if (toolChoice === "auto") return parallelCalls ? undefined : { type: "auto", disable_parallel_tool_use };
  if (toolChoice === "required") return { type: "any", disable_parallel_tool_use };
  return { type: "tool", name: toolChoice.tool, disable_parallel_tool_use };
}

/** The answer's schema, where the API can enforce it. Elsewhere the round's own check has to do. */
export function enforcedOutput({ output, traits, entries }: ModelRequest): JsonSchema | undefined {
  if (!output || !traits.quirks?.enforcesSchemas || entries.some(hasSources)) return undefined;
  try {
    return strictSchema(output);
  } catch {
    return undefined;
  }
}

/** The API refuses an output schema together with citations. */
const hasSources = (entry: Entry) =>
  entry.role === "results" && entry.results.some(({ result }) => result.parts.some(({ type }) => type === "sources"));
