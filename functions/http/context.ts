import type { Context } from "hono";
import type { Caller, ConversationKey } from "../../shared/runtime/identity.ts";
import type { Runtime } from "../../shared/runtime/runtime.ts";

export interface AppOptions {
  runtime(c: Context): Runtime;
  /** Replaces the operator key and JWTs with the host app's own sign-in. Giving nothing refuses the request. */
  authenticate?(c: Context): Caller | undefined | Promise<Caller | undefined>;
  /** Hands a request to the process that holds the conversation's log, which saves reading it from afar. */
  forward?(c: Context, key: ConversationKey, caller: Caller, request: Request): Promise<Response>;
  /** This app gets only forwarded requests, which have been through the checks at the edge. */
  isForwarded?: boolean;
}

export interface Api {
  Variables: {
    runtime: Runtime;
    /** Set on routes that need credentials. */
    caller: Caller;
    forward: AppOptions["forward"];
  };
}

export type ApiContext = Context<Api>;
