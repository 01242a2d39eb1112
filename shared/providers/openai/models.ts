import { filesOf, imageTypes } from "../common/pieces.ts";
import type { ModelRequest, ModelTraits } from "../provider.ts";

/** The generation of a GPT model, such as 5.4. It is 0 for any other. */
export const generationOf = (model: string): number => Number(/^(?:ft:)?gpt-(\d+(?:\.\d+)?)/.exec(model)?.[1] ?? 0);

const isOSeries = (model: string) => /^(ft:)?o\d/.test(model);

export const isOpenAiModel = (model: string): boolean => generationOf(model) > 0 || isOSeries(model);

/** The reasoning efforts that a model takes, weakest first. */
function effortsOf(model: string): string {
  const generation = generationOf(model);
  if (model.includes("-chat")) return "";
  if (isOSeries(model)) return "low medium high";
  if (generation < 5) return "";
  if (model.includes("-pro")) return generation === 5 ? "high" : "medium high xhigh";
  const weakest = /codex|astra|^gpt-6\.\d+-sol/.test(model) ? "" : generation === 5 ? "minimal" : "none";
  const strongest = generation >= 5.6 ? "max" : generation >= 5.2 ? "xhigh" : "";
  return `${weakest} low medium high ${strongest}`.trim();
}

function contextWindowOf(model: string): number {
  const generation = generationOf(model);
  if (isOSeries(model)) return 200_000;
  if (generation === 4.1) return 1_000_000;
  // The 400,000 tokens of GPT-5 include 128,000 that are kept for output.
  return generation >= 5 && !model.includes("-chat") ? 272_000 : 128_000;
}

export function traits(model: string): ModelTraits {
  const generation = generationOf(model);
  const isTextOnly = /^(gpt-3\.5|o[13]-mini)/.test(model);
  const changesTools = generation >= 5.4 && !/-nano|-chat/.test(model);
  const contextWindow = contextWindowOf(model);
  return {
    contextWindow,
    maxOutputTokens: 16_000,
    files: filesOf(isTextOnly ? [] : [...imageTypes, "application/pdf"], contextWindow),
    forcedChoice: true,
    addsTools: changesTools,
    removesTools: changesTools,
    maxTools: 128,
    quirks: { efforts: effortsOf(model), cacheOptions: generation >= 5.6 },
  };
}

/** OpenAI's models refuse a temperature while they reason. */
export const temperatureOf = (request: ModelRequest, effort: string | undefined): number | undefined =>
  !request.traits.quirks?.efforts || effort === "none" ? request.options.temperature : undefined;
