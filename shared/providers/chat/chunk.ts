import type { CompletionUsage } from "openai/resources/completions";
import type { JsonObject } from "../../util/json.ts";

// A completion or one chunk of it. These are OpenAI's types, widened by what other servers add or leave out.

export interface Chunk {
  choices?: { index?: number; delta?: Delta; message?: Delta; finish_reason?: string | null; error?: unknown }[];
  usage?: (CompletionUsage & { prompt_cache_hit_tokens?: number }) | null;
  error?: unknown;
}

export interface Delta {
  content?: string | ContentPiece[] | null;
  refusal?: string | null;
  /** DeepSeek, llama.cpp and older vLLM. */
  reasoning_content?: string | null;
  /** Ollama, OpenRouter and vLLM. */
  reasoning?: string | null;
  /** OpenRouter's signed reasoning. */
  reasoning_details?: JsonObject[] | null;
  tool_calls?: CallDelta[] | null;
  annotations?: { url_citation?: { url: string; title?: string } }[] | null;
}

/** Mistral's reasoning models answer in pieces. */
interface ContentPiece {
  text?: string;
  thinking?: { text?: string }[];
}

export interface CallDelta {
  index?: number;
  id?: string | null;
  function?: { name?: string | null; arguments?: string | JsonObject | null };
  /** Gemini's thought signature. */
  extra_content?: JsonObject;
}
