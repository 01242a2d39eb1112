import { editedArguments } from "../approval/policy.ts";
import type { Decide } from "../conversation/conversation.ts";
import type { Call, History } from "../conversation/history.ts";
import { sameJson } from "../util/json.ts";
import { catalogFor } from "./catalog.ts";
import { execute } from "./execute.ts";
import { type Clearance, gate } from "./gate.ts";
import type { Lease } from "./lease.ts";
import type { Toolbox } from "./toolbox.ts";

/** Runs the calls that are due, several at once. Each is committed as it ends, but for the last, whose commit it gives. */
export async function toolStep(round: Lease, toolbox: Toolbox): Promise<Decide | undefined> {
  const { agenda, history } = round.conversation;
  const due = agenda.calls.flatMap(({ id, status }) => (status === "due" && history.calls.get(id)) || []);
  if (due.length === 0) return undefined;
  round.summary.calls = [...(round.summary.calls ?? []), ...due.map(({ part }) => part.name)];

  let unfinished = due.length;
  let last: Decide | undefined;
  async function settle(call: Call): Promise<void> {
    const record = await advanceCall(round, toolbox, call);
    if (--unfinished === 0) last = record;
    else if (record) await round.commit(record);
  }

  const waiting = due.values();
  const latest = new Map<string, Promise<void>>();
  async function work(): Promise<void> {
    for (const call of waiting) {
      const { name } = call.part;
      // Side by side, two calls could both pass a precondition that the first one makes false.
      const before = due.length > 1 && (await hasPrecondition(round, call)) ? latest.get(name) : undefined;
      const done = before ? before.then(() => settle(call)) : settle(call);
      latest.set(name, done);
      await done;
    }
  }

  // One failed commit must not cut off calls that are still running, whose results may yet be recorded.
  const workers = Array.from({ length: Math.min(due.length, round.runtime.settings.limits.concurrentCalls) }, work);
  await Promise.allSettled(workers);
  await Promise.all(workers);
  return last;
}

/** A tool that cannot be loaded is refused by the gate. */
async function hasPrecondition(round: Lease, call: Call): Promise<boolean> {
  const entry = round.runtime.findTool(call.part.name);
  const tool =
    entry && catalogFor(round, call.message).permitted(entry) ? await entry.load?.().catch(() => undefined) : undefined;
  return typeof tool?.approval === "object" && tool.approval.check !== undefined;
}

/** The life of a call: the gate, a durable start, and only then the tool's own code. */
async function advanceCall(round: Lease, toolbox: Toolbox, call: Call): Promise<Decide | undefined> {
  const { id } = call.part;
  const mayAct = () =>
    round.isHeld() && round.conversation.agenda.calls.some((open) => open.id === id && open.status === "due");
  if (!mayAct()) return undefined;

  const hasWorked = round.usage !== undefined || round.hasStartedCalls;
  const verdict = await gate(round, toolbox, call);
  if ("instead" in verdict) return (conversation, now) => (mayAct() ? verdict.instead(conversation, now) : []);

  // A fresh invocation has the whole of its time to give the tool.
  if (hasWorked && verdict.timeout > round.timeLeft()) return undefined;

  const idempotent = verdict.tool.idempotent ? true : undefined;
  const start: Decide = ({ history }) => [
    { type: "started", call: id, idempotent, key: repeatedKey(history, call, verdict) },
  ];
  const started = await round.commit((conversation, now) => (mayAct() ? start(conversation, now) : []));
  round.hasStartedCalls ||= started;
  return started ? execute(round, toolbox, call, verdict) : undefined;
}

/** A tool is idempotent under one key, so the model's repeat of an interrupted call must get that call's key. */
function repeatedKey({ interrupted }: History, { part, starts }: Call, { input }: Clearance): string | undefined {
  const earlier = interrupted.find(
    (other) =>
      other.part.name === part.name &&
      (sameJson(other.part.arguments, part.arguments) || sameJson(editedArguments(other), input)),
  );
  return earlier && starts === 0 ? (earlier.key ?? earlier.part.id) : undefined;
}
