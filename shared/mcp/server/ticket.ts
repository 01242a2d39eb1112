import { standingApproval } from "../../approval/policy.ts";
import { doubtedTools } from "../../conversation/conversation.ts";
import type { Call, Message } from "../../conversation/history.ts";
import type { Log } from "../../conversation/log.ts";
import { type Sent, sendMessage } from "../../conversation/send.ts";
import type { Caller } from "../../runtime/identity.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { userState } from "../../runtime/user-state.ts";
import { toHex } from "../../util/bytes.ts";
import { randomId, sha256 } from "../../util/crypto.ts";
import { isRecord, type JsonObject } from "../../util/json.ts";

// MCP has no idempotency key, so a repeat is known by its caller, tool and arguments. A ticket leads from those to the
// conversation of the last such call.

export interface Order {
  runtime: Runtime;
  caller: Caller;
  agent: string;
  call: { name: string; arguments: JsonObject };
}

type Ticket = {
  conversation: string;
  /** The message's idempotency key. */
  key: string;
  /** When the outcome of a call that waited for a person was first handed over. */
  collectedAt?: number;
};

/** For so long after the outcome of an approved call was handed over, a repeat may mean that it never arrived. */
const retryTime = 60_000;

export const callOf = ({ conversation }: Log, message: Message): Call | undefined =>
  conversation.history.calls.values().find((call) => call.message === message);

/** Starts the call, or finds the one that this request repeats. */
export async function placeOrder(order: Order): Promise<Sent> {
  const { runtime, caller, agent, call } = order;
  const [tickets, name] = [ticketsOf(order), await nameOf(order)];
  const last = await tickets.get<Ticket>(name);
  const { ticket, isGated } = await ticketAfter(order, last);
  // Of several gated requests at once, the first to store its ticket stands for all.
  const stored =
    ticket === last ? last : await tickets.update<Ticket>(name, (now) => (now?.key === last?.key ? ticket : now));
  const { conversation: id, key } = (isGated && stored) || ticket;
  return sendMessage(runtime, { owner: caller.owner, id }, { text: "", caller, agent, call, key });
}

async function ticketAfter({ runtime, caller, call: { name } }: Order, last: Ticket | undefined) {
  const log = last && (await runtime.open({ owner: caller.owner, id: last.conversation }));
  const isInDoubt = log !== undefined && doubtedTools(log.conversation).includes(name);
  const isGated = isInDoubt || Boolean((await runtime.findTool(name)?.load?.())?.approval);
  if (log && stillStands(last, log, isGated, runtime.clock.now())) return { ticket: last, isGated };
  // Beside the call whose outcome is unknown, the gate puts its repeat to a person.
  return { ticket: { conversation: isInDoubt ? log.key.id : `mcp-${randomId()}`, key: randomId() }, isGated };
}

function stillStands({ key, collectedAt }: Ticket, log: Log, isGated: boolean, now: number): boolean {
  const message = log.conversation.history.keys.get(key);
  const call = message && callOf(log, message);
  if (collectedAt !== undefined) return Boolean(call && standingApproval(call)) && now - collectedAt < retryTime;
  return Boolean(call?.approvals.length) || (isGated && !call?.end && !message?.ending);
}

export async function markCollected(order: Order, { message }: Call): Promise<void> {
  await ticketsOf(order).update<Ticket>(await nameOf(order), (ticket) =>
    ticket && ticket.key === message.sent.key ? { collectedAt: order.runtime.clock.now(), ...ticket } : ticket,
  );
}

const ticketsOf = ({ runtime, caller }: Order) => userState(runtime.store.values, caller.owner, "runtime");

const withSortedKeys = (_key: string, value: unknown) =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

const nameOf = async ({ agent, call }: Order) =>
  `mcp:${toHex(await sha256(JSON.stringify([agent, call], withSortedKeys)))}`;
