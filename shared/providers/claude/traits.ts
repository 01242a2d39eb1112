import type { ModelTraits } from "../provider.ts";

// This folder holds what is true of Claude, whether Anthropic or Bedrock serves it.

/** Reads `claude-opus-4-8`, `claude-3-5-haiku-latest` and `us.anthropic.claude-sonnet-4-20250514-v1:0` alike. */
function claudeVersion(model: string): number | undefined {
  const found = /claude-(?:[a-z]+-)?(\d{1,2})(?:[-.](\d))?(?!\d)/.exec(model);
  return found ? Number(`${found[1]}.${found[2] ?? 0}`) : undefined;
}

export const imageTypes = (maxBytes: number): Record<string, number> =>
  Object.fromEntries(["png", "jpeg", "gif", "webp"].map((format) => [`image/${format}`, maxBytes]));

/** Told from the version, so that a new model counts as its family's latest. An unknown id counts as Claude 4. */
export function claudeTraits(model: string): Omit<ModelTraits, "files"> {
  const version = claudeVersion(model) ?? 4;
  const small = model.includes("haiku");
  const large = /fable|mythos/.test(model);
  const alwaysThinks = !small && version >= (large ? 5 : 5.5);
  return {
    contextWindow: version >= 4.6 && !small ? 1_000_000 : 200_000,
    maxOutputTokens: version >= 3.7 ? 32_000 : 4096,
    forcedChoice: !(alwaysThinks && version > 5),
    addsTools: version >= 4.8,
    removesTools: version >= 4.8,
    maxTools: 1000,
    quirks: {
      thinking: alwaysThinks ? "always" : version >= 4.6 ? "adaptive" : version >= 3.7 && "budget",
      temperature: version < 4.7,
      enforcesSchemas: version >= 4.5,
    },
  };
}
