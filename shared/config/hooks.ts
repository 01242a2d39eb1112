import type { ReplyPart, ToolResult, Usage } from "../conversation/content.ts";
import type { ModelOptions, StopReason, ToolChoice } from "../providers/provider.ts";
import type { Caller, ConversationKey, Env } from "../runtime/identity.ts";

// biome-ignore lint/suspicious/noConfusingVoidType: a hook that only observes returns nothing
type Optional<T> = T | void | Promise<T | void>;

export interface HookContext {
  conversation: ConversationKey;
  agent: string;
  caller: Caller;
  env: Env;
}

interface ModelStep extends HookContext {
  model: string;
  /** Counts from 1 in each turn. */
  round: number;
}

interface ToolStep extends HookContext {
  tool: string;
  callId: string;
  arguments: unknown;
}

/** A hook may run again after a crash, so it should be safe to repeat. */
export interface Hooks {
  /** May steer this one call. Throwing fails the turn. */
  beforeModel?(step: ModelStep & { tools: string[] }): Optional<{ toolChoice?: ToolChoice; options?: ModelOptions }>;
  /** Runs before the reply is stored. Throwing discards the reply and fails the turn. */
  afterModel?(step: ModelStep & { parts: readonly ReplyPart[]; stop: StopReason; usage: Usage }): Optional<never>;
  /** Runs after validation and approval. Returning `deny`, or throwing, stops the call. */
  beforeTool?(step: ToolStep): Optional<{ deny: string }>;
  /** May replace what the tool returned. Throwing withholds the result from the model. */
  afterTool?(step: ToolStep & { result: ToolResult }): Optional<{ result: unknown }>;
}
