import { totalTokens } from "../conversation/agenda.ts";
import type { Decide } from "../conversation/conversation.ts";
import { ModelError } from "../providers/model-error.ts";
import { loadModel, type Model, modelsOf } from "../runtime/models.ts";
import { callModel } from "./call-model.ts";
import { compact, planCompaction } from "./compaction.ts";
import type { Lease } from "./lease.ts";
import { prepareRequest } from "./prepare.ts";
import { readReply } from "./reply.ts";
import { afterFailure, TurnError } from "./setback.ts";
import { currentTurn, type TurnContext } from "./turn.ts";

export interface ModelOutcome {
  record: Decide;
  hasCalls?: boolean;
}

/** Makes the round's one model call. Whatever happens, it gives the commit that records it. */
export async function modelStep(round: Lease): Promise<ModelOutcome> {
  const { runtime } = round;
  let hasFallback = false;
  let outcome: ModelOutcome;
  try {
    const turn = currentTurn(round);
    assertWithinLimits(turn);
    const models = modelsOf(runtime, turn.agent);
    const name = models[turn.progress.fallback] ?? models.at(-1);
    if (!name) throw new TurnError("not_configured", "This deployment lacks a model. Set TOOLROUND_MODEL.");
    hasFallback = turn.progress.fallback + 1 < models.length;
    round.summary.model = name;
    outcome = await ask(turn, await loadModel(runtime, name));
  } catch (error) {
    const cause = error instanceof TurnError ? error.cause : error instanceof ModelError ? undefined : error;
    if (cause && round.isAsking()) round.logError("model_step_failed", cause);
    if (error instanceof ModelError || error instanceof TurnError)
      round.summary.error = `${error.code}: ${error.message}`;
    outcome = {
      record: (conversation, now) =>
        afterFailure(conversation, { settings: runtime.settings, now, hasFallback }, error),
    };
  }
  // A reply to a turn that was cancelled, or that another round has taken over, is dropped.
  return { ...outcome, record: (conversation, now) => (round.isAsking() ? outcome.record(conversation, now) : []) };
}

async function ask(turn: TurnContext, model: Model): Promise<ModelOutcome> {
  const compaction = planCompaction(turn, model.traits);
  if (compaction) return { record: await compact(turn, model, compaction) };
  const prepared = await prepareRequest(turn, model);
  const reply = await callModel(turn.round, model, prepared.request, { live: true });
  return readReply(turn, model, prepared, reply);
}

function assertWithinLimits({ round, progress }: TurnContext): void {
  const { roundsPerTurn, tokensPerTurn, tokensPerConversation } = round.runtime.settings.limits;
  if (progress.rounds >= roundsPerTurn)
    throw new TurnError(
      "round_limit",
      `The turn stopped at its limit of ${roundsPerTurn} rounds (limits.roundsPerTurn).`,
    );
  if (progress.tokens >= tokensPerTurn)
    throw new TurnError("token_budget", `The turn has used its ${tokensPerTurn} tokens (limits.tokensPerTurn).`);
  if (totalTokens(round.conversation.history.usage) >= tokensPerConversation)
    throw new TurnError(
      "token_budget",
      `The conversation has used its ${tokensPerConversation} tokens (limits.tokensPerConversation).`,
    );
}
