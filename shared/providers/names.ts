import { type Env, variable } from "../runtime/identity.ts";

interface KnownProvider {
  /** A deployment needs one of these set. */
  variables: string[];
  /** The model that is used when only the key is set. */
  defaultModel?: string;
}

/** Each has a folder here, whose `index.ts` exports `provider` and whose `schema.ts` exports `fitSchema`. */
export const knownProviders: Record<string, KnownProvider> = {
  anthropic: { variables: ["ANTHROPIC_API_KEY"], defaultModel: "claude-sonnet-5-6" },
  openai: { variables: ["OPENAI_API_KEY"], defaultModel: "gpt-6.1-terra" },
  gemini: { variables: ["GEMINI_API_KEY"], defaultModel: "gemini-3.8-flash" },
  deepseek: { variables: ["DEEPSEEK_API_KEY"], defaultModel: "deepseek-flash" },
  bedrock: { variables: ["AWS_ACCESS_KEY_ID", "AWS_BEARER_TOKEN_BEDROCK"] },
  compatible: { variables: ["COMPATIBLE_BASE_URL"] },
};

/** The rule-based stand-in that local commands use when no key is set. */
export const offlineModel = "offline/rules";

/** Splits at the first slash only, because the ids of some hosts hold more. */
export function splitModel(name: string): { provider: string; model: string } {
  const slash = name.indexOf("/");
  return { provider: name.slice(0, Math.max(slash, 0)), model: name.slice(slash + 1) };
}

/** The default model of the first provider whose key is set. */
export function modelFromKeys(env: Env): string | undefined {
  for (const [name, { variables, defaultModel }] of Object.entries(knownProviders)) {
    if (defaultModel && variables.some((key) => variable(env, key))) return `${name}/${defaultModel}`;
  }
}
