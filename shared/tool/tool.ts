import type { Caller, Env } from "../runtime/identity.ts";
import type { Duration } from "../util/duration.ts";
import type { JsonObject } from "../util/json.ts";
import type { ToolContext } from "./context.ts";

type Awaitable<T> = T | Promise<T>;

export interface ApprovalRule<Args = unknown, Deps = unknown> {
  /** Which calls need approval. Defaults to all. Only `false` lets a call through unasked. */
  when?(args: Args, context: ToolContext<Deps>): Awaitable<boolean>;
  /** Names from `approvers` in the config. Any one of them decides. Defaults to the agent's, then to the requester. */
  approvers?: string[];
  expiresIn?: Duration;
  /** The top-level arguments that the approver may change. */
  editable?: string[];
  /** A precondition, tested just before the call runs. Return `true` to go ahead, or `false` or a reason to stop. */
  check?(args: Args, context: ToolContext<Deps>): Awaitable<boolean | string>;
}

/** What `defineTool` returns, and what a round runs. */
export interface Tool<Args = unknown, Deps = unknown> {
  name?: string;
  description: string;
  parameters?: unknown;
  /** Asks the provider to enforce the schema. */
  strict?: boolean;
  execute(args: Args, context: ToolContext<Deps>): unknown;
  approval?: boolean | ApprovalRule<Args, Deps>;
  /** Builds `context.deps`, on first use in an invocation. */
  setup?(env: Env): Awaitable<Deps>;
  /** A falsy result leaves the tool out. */
  available?(env: Env, caller: Caller): unknown;
  /** What `available` looks for, in words: "the DB binding". */
  needs?: string;
  /** Safe to run again after a crash. */
  idempotent?: boolean;
  timeout?: Duration;
  /** Offered on every turn. */
  always?: boolean;
  /** Sample requests, for the filter. */
  examples?: string[];
  /** Merged into the tool's entry in the provider's request. May be keyed by provider. `null` clears inherited ones. */
  providerOptions?: JsonObject | null;
}
