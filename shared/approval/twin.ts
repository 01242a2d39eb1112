import type { Conversation } from "../conversation/conversation.ts";
import type { Call } from "../conversation/history.ts";
import { type JsonObject, sameJson } from "../util/json.ts";

// A person who is asked for the same call twice may well approve it twice.

/** The calls, its crew's among them, whose outcome the model cannot have known when it last asked for anything. */
export function unreadCalls({ agenda, history }: Conversation): Call[] {
  const open = agenda.calls.flatMap(({ id }) => history.calls.get(id) ?? []);
  const own = [...open, ...history.unreported, ...history.late];
  if (history.crew.size === 0) return own;
  const ids = new Set(own.map(({ part }) => part.id));
  return [...own, ...history.calls.values().filter(({ task }) => task !== undefined && ids.has(task))];
}

/** Whether `other` has put to a person what `call` would, with `input` as its arguments. */
export function isTwin(other: Call, call: Call, input: JsonObject): boolean {
  if (other === call || other.part.name !== call.part.name) return false;
  // A default, such as the time of day, can differ between two calls that the model wrote alike.
  const isRepeat = sameJson(other.part.arguments, call.part.arguments);
  return other.approvals.some(
    ({ question, decision, arguments: shown }) =>
      !question && decision?.via !== "policy" && (isRepeat || sameJson(shown, input)),
  );
}
