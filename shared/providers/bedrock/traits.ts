import { claudeTraits, imageTypes } from "../claude/traits.ts";
import { textWithin } from "../common/parts.ts";
import type { ModelTraits } from "../provider.ts";

export const documentFormats: Record<string, string> = {
  "application/pdf": "pdf",
  "application/msword": "doc",
  "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
  "application/vnd.ms-excel": "xls",
  "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": "xlsx",
};

const media = {
  ...imageTypes(3_750_000),
  ...Object.fromEntries(Object.keys(documentFormats).map((type) => [type, 4_500_000])),
};

/** Converse has one shape, but each maker's models accept their own part of it. */
export type Family = "claude" | "nova" | "other";

export const familyOf = ({ quirks }: ModelTraits): Family =>
  quirks?.family === "claude" || quirks?.family === "nova" ? quirks.family : "other";

export function traits(model: string): ModelTraits {
  // Converse can add only tools that the request has declared from its start.
  const fixedTools = { addsTools: false, removesTools: false };
  if (model.includes("claude")) {
    const claude = claudeTraits(model);
    return {
      ...claude,
      ...fixedTools,
      // Bedrock holds the whole output limit against the account's quota while a request runs.
      maxOutputTokens: Math.min(claude.maxOutputTokens, 16_000),
      files: { ...media, ...textWithin(claude.contextWindow) },
      quirks: {
        ...claude.quirks,
        family: "claude",
        enforcesSchemas:
          Boolean(claude.quirks?.enforcesSchemas) && !/fable|mythos|opus-4-[78]|sonnet-4-6|haiku-4/.test(model),
        // Caching came to Bedrock with the first Claude that thinks.
        cache: Boolean(claude.quirks?.thinking),
      },
    };
  }
  const contextWindow = 128_000;
  const nova = model.includes("amazon.nova");
  return {
    ...fixedTools,
    contextWindow,
    maxOutputTokens: nova ? 10_000 : 2048,
    files: { ...(nova && !model.includes("micro") && media), ...textWithin(contextWindow) },
    forcedChoice: nova,
    maxTools: 128,
    quirks: { family: nova ? "nova" : "other", cache: nova },
  };
}
