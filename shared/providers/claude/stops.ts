import type { BetaStopReason } from "@anthropic-ai/sdk/resources/beta/messages";
import type { StopReason as BedrockStopReason } from "@aws-sdk/client-bedrock-runtime";
import { own } from "../../util/json.ts";
import { ModelError, type ModelErrorCode } from "../model-error.ts";
import type { StopReason } from "../provider.ts";

/** Converse took over Anthropic's words, so one table serves both. */
const outcomes: Record<BetaStopReason | BedrockStopReason, StopReason | { fails: ModelErrorCode }> = {
  end_turn: "end",
  tool_use: "end",
  stop_sequence: "end",
  max_tokens: "length",
  refusal: "refusal",
  content_filtered: "refusal",
  guardrail_intervened: "refusal",
  pause_turn: "pause",
  compaction: "pause",
  model_context_window_exceeded: { fails: "context_length" },
  server_timeout: { fails: "model_unavailable" },
  schema_enforcement_failed: { fails: "bad_reply" },
  malformed_model_output: { fails: "bad_reply" },
  malformed_tool_use: { fails: "bad_reply" },
};

/** A reply that stopped for an unknown reason may not be whole, so nothing of it is used. */
export function stopOf(reason: string | null | undefined): StopReason {
  const outcome = own(outcomes, String(reason)) ?? { fails: "bad_reply" };
  if (typeof outcome === "string") return outcome;
  throw new ModelError(outcome.fails, `The model stopped with the reason ${reason}.`);
}
