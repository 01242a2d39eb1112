import type { AnswerPart, CallPart, Entry, FilePart, ReasoningPart, ToolSpec, Usage } from "../conversation/content.ts";
import type { Env } from "../runtime/identity.ts";
import type { JsonObject, JsonSchema } from "../util/json.ts";

/** One model API. It translates and transports; retries, fallbacks, timeouts and history are the round's. */
export interface Provider {
  /** What a model can do. An unknown id gets cautious values. */
  traits(model: string): ModelTraits;
  /** Makes exactly one request. It rejects with a `ModelError`, or with the signal's reason. */
  complete(request: ModelRequest, io: ModelIo): Promise<ModelReply>;
}

/** Users override these under `models` in the config. */
export interface ModelTraits {
  contextWindow: number;
  /** The output limit to ask for when the agent sets none and the API needs one. */
  maxOutputTokens: number;
  /** The largest file, in bytes, for each media type that the model takes. `text/*` stands for all text. */
  files: Record<string, number>;
  /** Whether it accepts `required` and a named tool as its tool choice. */
  forcedChoice: boolean;
  /** Whether a `tools` entry can add tools, and whether one can withdraw them, without changing the prefix. */
  addsTools: boolean;
  removesTools: boolean;
  /** The most tools that one request may offer. */
  maxTools: number;
  /** Switches that only this model's provider reads. */
  quirks?: Record<string, boolean | string>;
}

export type ToolChoice = "auto" | "none" | "required" | { tool: string };

export interface ModelOptions {
  maxTokens?: number;
  reasoning?: "none" | "low" | "medium" | "high" | "max";
  temperature?: number;
  /** Defaults to true. */
  stream?: boolean;
  /** Prompt caching. Defaults to true. */
  cache?: boolean;
  /** Merged into the request body, by provider: `{ anthropic: { service_tier: "auto" } }`. */
  providerOptions?: Record<string, JsonObject>;
}

export interface ModelRequest {
  /** Without the provider's prefix. */
  model: string;
  traits: ModelTraits;
  /** May be empty. */
  instructions: string;
  /** Those of the epoch's start. Later changes are `tools` entries, which appear only if the traits allow them. */
  tools: readonly ToolSpec[];
  /** Holds only files that the traits allow. */
  entries: readonly Entry[];
  /** Forced only if the traits allow it. The round refuses calls that `none` or `parallelCalls` forbids. */
  toolChoice: ToolChoice;
  parallelCalls: boolean;
  /** The final answer's schema. The round asks for it in words and validates it; enforce it too where the API can. */
  output?: JsonSchema;
  options: ModelOptions;
}

export interface ModelIo {
  env: Env;
  signal: AbortSignal;
  readFile(file: FilePart): Promise<Uint8Array>;
  /** The file as a byte stream. If it cannot be opened, the round abandons the request. */
  openFile(file: FilePart): Promise<ReadableStream<Uint8Array>>;
  /** The pieces of each kind must join up to the text of the reply's parts of that kind. */
  onDelta(kind: "text" | "reasoning", text: string): void;
  /** Call when bytes arrive. A stream that stays silent counts as stalled. */
  onActivity(): void;
  /** Present under `TOOLROUND_DEBUG`. Takes the final request body, without headers. */
  onPayload?(body: unknown): void;
}

export interface ModelCall extends Omit<CallPart, "id" | "arguments"> {
  /** JSON text as the model wrote it, possibly empty or cut short. */
  arguments: string;
}

/**
 * - `end`: the reply is whole, with or without calls.
 * - `length`: cut at the token limit. None of its calls runs.
 * - `refusal`: declined or filtered. None of its calls runs.
 * - `pause`: the provider wants the history sent again so that it can go on.
 */
export type StopReason = "end" | "length" | "refusal" | "pause";

export interface ModelReply {
  parts: (AnswerPart | ReasoningPart | ModelCall)[];
  stop: StopReason;
  usage: Usage;
}
