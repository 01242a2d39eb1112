import { filesOf, imageTypes } from "../common/pieces.ts";
import { generationOf, isOpenAiModel, traits as openAiTraits } from "../openai/models.ts";
import type { ModelTraits } from "../provider.ts";

const contextWindow = 128_000;

/** A server may host any model, so all that is known comes from the model's id. */
export function traits(model: string): ModelTraits {
  const fixedTools = { addsTools: false, removesTools: false };
  if (isOpenAiModel(model)) {
    const known = openAiTraits(model);
    // Only Responses takes `max`.
    const efforts = String(known.quirks?.efforts).replace("max", "xhigh");
    const quirks = { openAi: true, efforts, toolsWithoutReasoning: generationOf(model) >= 5.6 };
    return { ...known, ...fixedTools, quirks };
  }
  const isMistral = /(stral|[im]xtral)\b/i.test(model);
  const takesPdf = /^(openai\/gpt-\d|anthropic\/|google\/gemini)/.test(model);
  const takesImages = !/deepseek(?!-flash|.*(vision|vl))|gpt-oss/i.test(model);
  return {
    contextWindow,
    maxOutputTokens: 8_000,
    files: filesOf([...(takesImages ? imageTypes : []), ...(takesPdf ? ["application/pdf"] : [])], contextWindow),
    forcedChoice: true,
    ...fixedTools,
    maxTools: 128,
    // Mistral's own service names its models by release, and sends usage unasked.
    quirks: { shortIds: isMistral, noStreamOptions: isMistral && /^[a-z\d-]+-(latest|\d{4})$/.test(model) },
  };
}
