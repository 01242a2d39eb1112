import { type CallPart, type Entry, type ReplyPart, textOf } from "../conversation/content.ts";
import { nextCallId } from "../conversation/conversation.ts";
import { failTurn, finishTurn } from "../conversation/ending.ts";
import type { Event, Failure } from "../conversation/events.ts";
import { answerSoFar } from "../conversation/history.ts";
import { defuse, notice } from "../conversation/notice.ts";
import { refused } from "../conversation/outcomes.ts";
import { ModelError } from "../providers/model-error.ts";
import type { ModelCall, ModelReply } from "../providers/provider.ts";
import type { Model } from "../runtime/models.ts";
import { messageOf } from "../util/errors.ts";
import { isRecord, type JsonObject, nestsDeeperThan } from "../util/json.ts";
import type { ModelOutcome } from "./model-step.ts";
import { askForOutput, readOutput } from "./output.ts";
import { isForced, type Prepared } from "./prepare.ts";
import { TurnError } from "./setback.ts";
import { hookContext, runModelHook, type TurnContext } from "./turn.ts";

const maxCorrections = 2;

/** Turns a reply into the commit that stores it and, if it is the last of its turn, ends the turn. */
export async function readReply(
  turn: TurnContext,
  model: Model,
  prepared: Prepared,
  reply: ModelReply,
): Promise<ModelOutcome> {
  const { round, agent, message, progress } = turn;
  const { settings } = round.runtime;
  const { stop, usage } = reply;
  const { parts, refusals, calls } = identifyCalls(turn, prepared, reply);
  const text = textOf(parts);

  if (stop === "end") assertChoiceMet(model, prepared, calls);
  if (calls.length === 0 && !text.trim() && (stop !== "pause" || parts.length === 0)) {
    if (!answerSoFar(message) || stop !== "end" || prepared.request.output) assertSilenceIsAnAnswer(prepared, reply);
    return { record: (conversation) => [{ type: "spent", usage }, ...finishTurn(conversation, settings)] };
  }
  const step = () => ({
    ...hookContext(round, message),
    model: model.name,
    round: progress.rounds + 1,
    parts,
    stop,
    usage,
  });
  if (agent.hooks?.afterModel) await runModelHook(round, "afterModel", () => agent.hooks?.afterModel?.(step()));

  const stored: Event[] = [...prepared.events, { type: "replied", round: round.id, parts, stop, usage }, ...refusals];
  if (stop === "pause" || (calls.length > 0 && stop !== "refusal"))
    return { record: () => stored, hasCalls: calls.length > 0 };
  if (stop !== "end") stored.push({ type: "warned", warning: unfinished[stop] });

  const answer = await readOutput(turn, answerSoFar(message) + text);
  if (!("error" in answer))
    return { record: (conversation) => [...stored, ...finishTurn(conversation, settings, answer.output)] };
  const error = { code: "invalid_output", message: `The answer does not fit the output schema. ${answer.error}` };
  // A refusal's calls are still to be paired with their results, and nothing may come between them.
  if (calls.length === 0) {
    const faults = { type: "text", text: defuse(answer.error) } as const;
    const parts = [notice("That answer has these faults:"), faults, ...askForOutput(prepared.request.output ?? {})];
    stored.push({ type: "told", parts, correction: true });
  }
  const givesUp = stop === "refusal" || progress.corrections >= maxCorrections;
  return { record: (conversation) => (givesUp ? [...stored, ...failTurn(conversation, settings, error)] : stored) };
}

const unfinished = {
  length: {
    code: "output_limit",
    message: "The reply was cut off at the model's token limit (modelOptions.maxTokens).",
  },
  refusal: { code: "refusal", message: "The model declined to answer, or the provider filtered its reply." },
} satisfies Record<string, Failure>;

function assertChoiceMet(model: Model, { toolChoice }: Prepared, calls: CallPart[]): void {
  if (!isForced(toolChoice)) return;
  if (calls.some(({ name }) => typeof toolChoice !== "object" || name === toolChoice.tool)) return;
  throw new ModelError("bad_reply", `${model.name} did not keep to the tool choice ${JSON.stringify(toolChoice)}.`);
}

/** A blank reply is never stored. It ends the turn only from a model that has nothing to add to its tools' results. */
function assertSilenceIsAnAnswer({ request }: Prepared, { stop }: ModelReply): void {
  if (stop === "length" || stop === "refusal") throw new TurnError(unfinished[stop].code, unfinished[stop].message);
  const followsResults = request.entries.findLast(({ role }) => role !== "tools")?.role === "results";
  if (!followsResults || request.output || stop === "pause")
    throw new ModelError("bad_reply", "The model's reply was empty.");
}

/** Gives each call our own id, and refuses at once those that must not run. */
function identifyCalls({ round, message }: TurnContext, prepared: Prepared, reply: ModelReply) {
  const calls: CallPart[] = [];
  const refusals: Event[] = [];
  let taken: Set<string | undefined> | undefined;

  function identify({ providerId, name, native, arguments: text }: ModelCall): CallPart {
    taken ??= providerIdsIn(prepared.request.entries);
    const { input, fault } = parseArguments(text, round.runtime.settings.limits.bodyDepth);
    const id = nextCallId(round.conversation, calls.length);
    const part: CallPart = { type: "call", id, name, arguments: input, native };
    if (providerId && !taken.has(providerId)) part.providerId = providerId;
    taken.add(providerId);
    const reason = forbidden(prepared, reply, part, calls.length) ?? fault;
    if (reason) refusals.push(refused({ part, message, starts: 0, approvals: [] }, reason));
    calls.push(part);
    return part;
  }

  const parts = reply.parts.map((part): ReplyPart => (part.type === "call" ? identify(part) : part));
  return { parts, refusals, calls };
}

function providerIdsIn(entries: readonly Entry[]): Set<string | undefined> {
  const ids = new Set<string | undefined>();
  for (const entry of entries)
    if (entry.role === "results") for (const { call } of entry.results) ids.add(call.providerId);
  return ids;
}

function forbidden(
  { toolChoice, request }: Prepared,
  { stop }: ModelReply,
  call: CallPart,
  index: number,
): string | undefined {
  if (stop === "length")
    return "Your reply was cut off at the token limit, so its calls may be incomplete. Write less at once.";
  if (stop === "refusal") return "The reply was declined or filtered.";
  if (toolChoice === "none") return "Tools may not be used now. Answer in words.";
  if (typeof toolChoice === "object" && call.name !== toolChoice.tool)
    return `Only ${toolChoice.tool} could be called in that reply.`;
  return index > 0 && !request.parallelCalls ? "Only one call per reply is allowed. Make this one again." : undefined;
}

function parseArguments(text: string, maxDepth: number): { input: JsonObject; fault?: string } {
  try {
    const value = (text.trim() ? JSON.parse(text) : null) ?? {};
    if (!isRecord(value)) return { input: {}, fault: "Its arguments must be a JSON object." };
    if (nestsDeeperThan(value, maxDepth))
      return { input: {}, fault: `Its arguments nest deeper than ${maxDepth} levels.` };
    return { input: value as JsonObject };
  } catch (error) {
    return { input: {}, fault: `Its arguments are not valid JSON: ${messageOf(error)}` };
  }
}
