import { filesOf } from "../common/pieces.ts";
import type { ModelTraits } from "../provider.ts";

/** What a function response can hold. */
export const responseTypes = ["image/png", "image/jpeg", "image/webp", "application/pdf"];

const otherTypes = `image/heic image/heif audio/wav audio/mpeg audio/aac audio/ogg audio/flac
  video/mp4 video/mpeg video/webm video/quicktime`.split(/\s+/);

/** The thinking levels that a model takes, weakest first. None of them switches thinking off. */
function effortsOf(model: string): string {
  if (/^gemini-4-(neon|hydrogen)/.test(model)) return "low medium high xhigh";
  return /^gemini-3(\.[1-6])?-flash/.test(model) ? "minimal low medium high" : "low medium high";
}

export function traits(model: string): ModelTraits {
  const isLegacy = /^(gemini-[12]\b|gemma)/.test(model);
  const contextWindow = model.startsWith("gemini-") ? 1_000_000 : 128_000;
  return {
    contextWindow,
    maxOutputTokens: 32_000,
    files: filesOf([...responseTypes, ...otherTypes], contextWindow),
    forcedChoice: true,
    addsTools: false,
    removesTools: false,
    maxTools: 512,
    quirks: isLegacy ? { legacy: true, thinkingBudget: model.includes("2.5") } : { efforts: effortsOf(model) },
  };
}
