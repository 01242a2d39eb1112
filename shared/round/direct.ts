import { noUsage, type ReplyPart, textOf } from "../conversation/content.ts";
import { nextCallId } from "../conversation/conversation.ts";
import { finishTurn } from "../conversation/ending.ts";
import type { Event } from "../conversation/events.ts";
import { addressedCalls } from "../crew/address.ts";
import type { ModelOutcome } from "./model-step.ts";
import type { TurnContext } from "./turn.ts";

/**
 * The step of a turn that needs no model, because its message names its calls: one from an MCP client, or the tasks of
 * a message to `@name`. They pass the same gate as any other.
 */
export function directStep({ round, message }: TurnContext): ModelOutcome | undefined {
  const { conversation } = round;
  const reply = (parts: ReplyPart[]): Event => ({
    type: "replied",
    round: round.id,
    parts,
    stop: "end",
    usage: noUsage(),
    direct: true,
  });

  if (!message.answer) {
    const calls = message.sent.call ? [message.sent.call] : addressedCalls(conversation.history, message.sent);
    if (calls.length === 0) return undefined;
    const parts = calls.map((call, i) => ({ type: "call", id: nextCallId(conversation, i), ...call }) as const);
    return { record: () => [reply(parts)], hasCalls: true };
  }
  if (!message.answer.isDirect) return undefined;

  const calls = [...conversation.history.calls.values()].filter((call) => call.message === message && !call.task);
  const answers = calls.map(
    ({ part, end }) => `${part.arguments.name}: ${end ? textOf(end.result.parts) : "(still working)"}`,
  );
  const closing = message.sent.call ? [] : [reply([{ type: "text", text: answers.join("\n\n") }])];
  return { record: () => [...closing, ...finishTurn(conversation, round.runtime.settings)] };
}
