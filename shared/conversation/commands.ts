import type { Caller, ConversationKey } from "../runtime/identity.ts";
import { countMessage } from "../runtime/rate-limit.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { stackOf } from "../util/errors.ts";
import { Problem } from "../util/problem.ts";
import type { Agenda } from "./agenda.ts";
import { cancelTurn } from "./ending.ts";
import { erase, tombstone } from "./erase.ts";
import type { Log } from "./log.ts";

export const noSuchConversation = (): Problem => new Problem("not_found", "There is no such conversation.");

export async function openExisting(runtime: Runtime, key: ConversationKey): Promise<Log> {
  const log = await runtime.open(key);
  if (!log.conversation.agenda.incarnation) throw noSuchConversation();
  return log;
}

export async function cancel(runtime: Runtime, log: Log, caller: Caller): Promise<void> {
  await log.commit((conversation) => cancelTurn(conversation, runtime.settings, caller.owner));
}

/** A retry starts a turn with a fresh round limit, so it counts as a message. */
export async function retry(runtime: Runtime, log: Log, caller: Caller): Promise<void> {
  if (caller.kind === "user") await countMessage(runtime, caller.owner);
  await log.commit(({ agenda }) => {
    if (agenda.failure) return [{ type: "retried" }];
    throw new Problem("not_failed", "Only a conversation whose last turn failed can be retried.");
  });
}

export async function remove(runtime: Runtime, log: Log): Promise<void> {
  const [event] = (await log.commit(tombstone))?.events ?? [];
  if (event?.type !== "deleted") return;
  // The tombstone has scheduled this too, so a failure here only delays it.
  await erase(runtime, log, event.remains).catch((error) =>
    runtime.log({ level: "warn", event: "erase_delayed", conversation: log.key, error: stackOf(error) }),
  );
}

/** Resolves when the agenda passes the test, the conversation is deleted, or the time is up. */
export async function waitUntil(
  { clock }: Runtime,
  log: Log,
  test: (agenda: Agenda) => boolean,
  options: { milliseconds: number; signal?: AbortSignal },
): Promise<void> {
  const { conversation } = log;
  const stop = new AbortController();
  const abort = () => stop.abort();
  const clearTimer = clock.after(options.milliseconds, abort);
  options.signal?.addEventListener("abort", abort);
  try {
    while (!stop.signal.aborted && log.conversation === conversation && !test(conversation.agenda))
      await log.watch(log.position, stop.signal);
  } finally {
    clearTimer();
    options.signal?.removeEventListener("abort", abort);
  }
}
