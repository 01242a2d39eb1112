import type { MessageEvent } from "../conversation/events.ts";
import type { History } from "../conversation/history.ts";
import type { JsonObject } from "../util/json.ts";

export const assignToolName = "assign_robot";

/** The tasks in a message that starts with `@name`, several of them, or `@crew`. Any other message is the lead's. */
export function addressedCalls(
  { crew }: History,
  { text, files }: MessageEvent,
): { name: string; arguments: JsonObject }[] {
  const addresses = crew.size > 0 && !files ? /^\s*(?:@[\w-]{1,40}[\s,:]+){1,20}/.exec(text)?.[0] : undefined;
  const task = addresses && text.slice(addresses.length).trim();
  if (!addresses || !task) return [];
  const named = addresses.toLowerCase().match(/[\w-]+/g) ?? [];
  const names = new Set(named.flatMap((name) => (name === "crew" ? [...crew.keys()] : name)));
  if (![...names].every((name) => crew.has(name))) return [];
  return [...names].map((name) => ({ name: assignToolName, arguments: { name, task } }));
}
