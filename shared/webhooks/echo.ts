import { type Call, type History, lastPermission } from "../conversation/history.ts";

/** How long a sender may take to report what a tool did. */
const longestDelay = 10 * 60_000;

/**
 * Whether these are words that the agent has just written, as a tool's argument or in an answer for `onTurnEnd`. A bot
 * that posts with a person's token looks like that person, and would otherwise answer itself for ever.
 */
export function isEcho({ answer, calls }: History, said: string, now: number): boolean {
  const words = said.trim();
  const isSame = (value: unknown) => typeof value === "string" && value.trim() === words;
  const wroteIt = (call: Call) =>
    call.starts > 0 &&
    now - (call.endedAt ?? now) < longestDelay &&
    Object.values(lastPermission(call)?.decision?.arguments ?? call.part.arguments).some(isSame);
  return words !== "" && (Boolean(answer.ending?.report && isSame(answer.text)) || calls.values().some(wroteIt));
}
