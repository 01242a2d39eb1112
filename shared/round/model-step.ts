import { totalTokens } from "../conversation/agenda.ts";
import type { Decide } from "../conversation/conversation.ts";
import type { Event } from "../conversation/events.ts";
import { holdsFiles } from "../conversation/prompt.ts";
import { ModelError } from "../providers/model-error.ts";
import { loadModel, modelsOf } from "../runtime/models.ts";
import { callModel } from "./call-model.ts";
import { compact, planCompaction } from "./compaction.ts";
import { directStep } from "./direct.ts";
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
    const models = modelsOf(runtime, turn.agent);
    hasFallback = turn.progress.fallback + 1 < models.length;
    outcome = directStep(turn) ?? (await ask(turn, models[turn.progress.fallback] ?? models.at(-1)));
  } catch (error) {
    const cause = error instanceof TurnError ? error.cause : error instanceof ModelError ? undefined : error;
    if (cause && round.isAsking()) round.logError("model_step_failed", cause);
    if (error instanceof ModelError || error instanceof TurnError)
      round.summary.error = `${error.code}: ${error.message}`;
    const { settings, env } = runtime;
    const spent: Event[] = round.usage ? [{ type: "spent", usage: round.usage }] : [];
    outcome = {
      record: (conversation, now) => [
        ...spent,
        ...afterFailure(conversation, { settings, env, now, hasFallback }, error),
      ],
    };
  }
  // A reply to a turn that was cancelled, or that another round has taken over, is dropped.
  return { ...outcome, record: (conversation, now) => (round.isAsking() ? outcome.record(conversation, now) : []) };
}

async function ask(turn: TurnContext, name: string | undefined): Promise<ModelOutcome> {
  assertWithinLimits(turn);
  if (!name) throw new TurnError("not_configured", "This deployment lacks a model. Set TOOLROUND_MODEL.");
  turn.round.summary.model = name;
  const model = await loadModel(turn.round.runtime, name);
  const compaction = planCompaction(turn, model.traits);
  if (compaction) return { record: await compact(turn, model, compaction) };
  const { setback } = turn.progress;
  if (setback?.error?.code === "context_length") {
    // Nothing is left to summarize, so the same request would fail the same way.
    const hasFiles = holdsFiles(turn.round.conversation.history.prompt.entries);
    throw new ModelError(hasFiles ? "file_rejected" : "context_length", setback.error.message);
  }
  const prepared = await prepareRequest(turn, model);
  const reply = await callModel(turn.round, model, prepared.request, { live: true });
  return readReply(turn, model, prepared, reply);
}

function assertWithinLimits({ round, message, progress }: TurnContext): void {
  const { roundsPerTurn, tokensPerTurn, tokensPerConversation, conversationCharacters } = round.runtime.settings.limits;
  // The margin lets the last message that was admitted have its answer.
  if (round.log.size > conversationCharacters * 1.25)
    throw new TurnError(
      "conversation_full",
      "This conversation is full (limits.conversationCharacters). Start another.",
    );
  if (progress.rounds >= roundsPerTurn)
    throw new TurnError(
      "round_limit",
      `The turn stopped at its limit of ${roundsPerTurn} rounds (limits.roundsPerTurn).`,
    );
  if (progress.tokens >= (message.sent.task?.tokens ?? Number.POSITIVE_INFINITY))
    throw new TurnError("token_budget", "The task has used its share of the lead's tokens.");
  if (progress.tokens >= tokensPerTurn)
    throw new TurnError("token_budget", `The turn has used its ${tokensPerTurn} tokens (limits.tokensPerTurn).`);
  if (totalTokens(round.conversation.history.usage) >= tokensPerConversation)
    throw new TurnError(
      "token_budget",
      `The conversation has used its ${tokensPerConversation} tokens (limits.tokensPerConversation).`,
    );
}
