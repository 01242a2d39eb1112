import type { Call, Message } from "../../conversation/history.ts";
import type { Log } from "../../conversation/log.ts";
import { sendMessage } from "../../conversation/send.ts";
import type { Caller } from "../../runtime/identity.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { userState } from "../../runtime/user-state.ts";
import { toHex } from "../../util/bytes.ts";
import { randomId, sha256 } from "../../util/crypto.ts";
import { isRecord, type JsonObject, sameJson } from "../../util/json.ts";
import { Problem } from "../../util/problem.ts";

// Each call is a conversation of its own. This decides whether a request starts one or comes back to one.

export interface Wanted {
  runtime: Runtime;
  caller: Caller;
  agent: string;
  call: { name: string; arguments: JsonObject };
}

export interface Intake {
  log: Log;
  message: Message;
  /** Makes the same request come back to this call, or stops it from doing so. */
  keep(isKept: boolean): Promise<void>;
}

/** After this long, the same request is meant as a new call, not as a wish to hear how the last one went. */
const outcomeLifetime = 24 * 3_600_000;

export const callOf = ({ log, message }: Pick<Intake, "log" | "message">): Call | undefined =>
  log.conversation.history.calls.values().find((call) => call.message === message);

const inKeyOrder = (_: string, value: unknown) =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

const digestOf = async (...values: unknown[]) => toHex(await sha256(JSON.stringify(values, inKeyOrder))).slice(0, 32);

/** `state` is a conversation's id. It needs no signature, since it is looked up among the caller's own. */
export async function intake(wanted: Wanted, { state, key }: { state?: string; key?: string }): Promise<Intake> {
  const { runtime, caller, agent, call } = wanted;
  const { owner } = caller;
  const bookmarks = userState(runtime.store.values, owner, "runtime");
  const digest = await digestOf(agent, call, key);
  const bookmark = await bookmarks.get<string>(`mcp:${digest}`);
  const withKeep = ({ log, message }: Pick<Intake, "log" | "message">): Intake => ({
    log,
    message,
    async keep(isKept) {
      if (isKept !== (bookmark === log.key.id)) await bookmarks.set(`mcp:${digest}`, isKept ? log.key.id : undefined);
    },
  });
  const send = async (id: string, key?: string) =>
    withKeep(await sendMessage(runtime, { owner, id }, { text: "", caller, agent, call, key }));

  if (state !== undefined) {
    const earlier = await latestIn(wanted, state);
    if (!earlier) throw new Problem("not_found", "This requestState belongs to no such call of yours.");
    return withKeep(earlier);
  }
  if (key !== undefined) return send(`mcp-${digest}`, digest);

  const earlier = bookmark === undefined ? undefined : await latestIn(wanted, bookmark);
  const { end, endedAt = runtime.clock.now() } = (earlier && callOf(earlier)) ?? {};
  // In the conversation that holds the doubt, the gate asks a person before the call may be repeated.
  if (earlier && end?.outcome === "unknown") return send(earlier.log.key.id, `after ${earlier.message.id}`);
  return earlier && runtime.clock.now() - endedAt < outcomeLifetime ? withKeep(earlier) : send(`mcp-${randomId()}`);
}

async function latestIn({ runtime, caller, call }: Wanted, id: string) {
  if (!/^mcp-[\w-]{1,32}$/.test(id)) return undefined;
  const log = await runtime.open({ owner: caller.owner, id });
  const message = [...log.conversation.history.messages.values()].findLast(({ sent }) => sameJson(sent.call, call));
  return message && { log, message };
}
