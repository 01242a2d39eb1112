import type { Event, PromptEvent } from "../conversation/events.ts";
import { notice } from "../conversation/notice.ts";
import { previewPrompt } from "../conversation/prompt.ts";
import type { ModelRequest, ToolChoice } from "../providers/provider.ts";
import type { Model } from "../runtime/models.ts";
import { deepMerge } from "../util/json.ts";
import { fitFiles } from "./files.ts";
import { planOffer } from "./offer.ts";
import { askForOutput, describeOutput, outputSchemaOf } from "./output.ts";
import { blamesEarlierTurn, TurnError } from "./setback.ts";
import { hookContext, runModelHook, type TurnContext } from "./turn.ts";

export interface Prepared {
  request: ModelRequest;
  /** What makes the stored prompt match the request. Nothing binds us to a request until its reply is stored. */
  events: Event[];
  /** As asked for, even if the model can only be told in words. */
  toolChoice: ToolChoice;
}

export async function prepareRequest(turn: TurnContext, model: Model): Promise<Prepared> {
  const { round, agent, message } = turn;
  const { history } = round.conversation;
  const output = await outputSchemaOf(turn);
  const instructions = instructionsFor(turn, output && !message.sent.output ? describeOutput(output) : undefined);

  let toolChoice = message.sent.toolChoice ?? agent.toolChoice ?? "auto";
  if (message.answer && isForced(toolChoice)) toolChoice = "auto";
  let offer = await planOffer(turn, model, { instructions, toolChoice });

  const step = () => ({
    ...hookContext(round, message),
    model: model.name,
    round: turn.progress.rounds + 1,
    tools: offer.names,
  });
  const steering =
    agent.hooks?.beforeModel && (await runModelHook(round, "beforeModel", () => agent.hooks?.beforeModel?.(step())));
  if (steering?.toolChoice) {
    toolChoice = steering.toolChoice;
    offer = await planOffer(turn, model, { instructions, toolChoice });
  }
  if (
    typeof toolChoice === "object"
      ? !offer.names.includes(toolChoice.tool)
      : toolChoice === "required" && !offer.names.length
  )
    throw new TurnError(
      "tool_choice_unavailable",
      `The tool choice ${JSON.stringify(toolChoice)} cannot be had: no such tool is permitted.`,
    );

  const inWords = isForced(toolChoice) && !model.traits.forcedChoice;
  const failure = turn.progress.setback?.error?.code;
  const told = [
    ...(output && message.sent.output && !message.answer ? askForOutput(output) : []),
    ...(toolChoice === "none" && failure === "bad_reply" ? [notice("No tool can be used now. Answer in words.")] : []),
    ...(inWords
      ? [notice(`Your next reply must call ${typeof toolChoice === "object" ? toolChoice.tool : "a tool"}.`)]
      : []),
  ];
  const changes: PromptEvent[] = [
    ...(blamesEarlierTurn(message, failure)
      ? [{ type: "withdrawn", text: "The provider refused what stood here." } as const]
      : []),
    ...(told.length > 0 ? [{ type: "told", parts: told } as const] : []),
    ...offer.events,
  ];
  const prompt = previewPrompt(history.prompt, changes);
  const { entries, warnings } = fitFiles(history, prompt.entries, model);

  const request: ModelRequest = {
    model: model.id,
    traits: model.traits,
    instructions,
    tools: prompt.epoch?.tools ?? [],
    entries,
    toolChoice: inWords ? "auto" : toolChoice,
    parallelCalls: message.sent.parallelCalls ?? agent.parallelCalls ?? true,
    output,
    options: deepMerge(agent.modelOptions ?? {}, steering?.options),
  };
  return { request, events: [...changes, ...warnings], toolChoice };
}

export const isForced = (choice: ToolChoice): boolean => choice !== "auto" && choice !== "none";

/** Changed instructions wait for the next turn. */
function instructionsFor({ round, agent, progress }: TurnContext, outputRule: string | undefined): string {
  const { epoch } = round.conversation.history.prompt;
  return epoch && progress.rounds > 0
    ? epoch.instructions
    : [agent.instructions, outputRule].filter(Boolean).join("\n\n");
}
