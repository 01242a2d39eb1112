import { decisionEvents } from "../approval/decision.ts";
import { doubtedTools } from "../conversation/conversation.ts";
import { cancelTurn } from "../conversation/ending.ts";
import type { Event } from "../conversation/events.ts";
import { randomId } from "../util/crypto.ts";
import { openTasks, type Pair } from "./pair.ts";

/** The next commit that a crewmate needs from its lead: a cancel, then decisions, then a task. */
export function passDown(pair: Pair): Event[] {
  const { runtime, lead, mate } = pair;
  // A lead gives up all its tasks at once, and no new one is passed down before the old ones are stopped.
  const isGivenUp = openTasks(mate).some(({ sent }) => lead.history.calls.get(sent.key ?? "")?.end);
  if (isGivenUp) return cancelTurn(mate, runtime.settings, "toolround");

  const decisions = mate.agenda.calls.flatMap(({ id }) => {
    const approval = mate.history.calls.get(id)?.approvals.at(-1);
    const decided = approval && !approval.decision ? lead.history.approvals.get(approval.id)?.decision : undefined;
    if (!approval || !decided) return [];
    const { at: _, ...decision } = decided;
    return decisionEvents(approval, decision);
  });
  return decisions.length > 0 ? decisions : nextTask(pair);
}

function nextTask({ lead, mate, leadId, mateId }: Pair): Event[] {
  const open = lead.agenda.calls.find(
    ({ id, crewmate, task }) => crewmate === mateId && !task && !mate.history.keys.has(id),
  );
  const call = open && lead.history.calls.get(open.id);
  const crewmate = lead.history.crewmates.get(mateId)?.crewmate;
  const isDeleted = !mate.agenda.incarnation && mate.commits.length > 0;
  // One task at a time, so that each turn, with its narrowing and its budget, belongs to one of them.
  if (!call || !crewmate || isDeleted || openTasks(mate).length > 0) return [];

  // With the lead's caller and narrowing, a crewmate can never do more than the lead could.
  const { caller, tools, unattended } = call.message.sent;
  const task = { tokens: call.tokens, doubts: doubtedTools(lead, call.message) };
  const message: Event = {
    type: "message",
    text: String(call.part.arguments.task),
    key: call.part.id,
    caller,
    tools,
    unattended,
    task,
  };
  if (mate.agenda.incarnation) return [message];
  const { model, instructions } = crewmate;
  const member = { lead: leadId, depth: (lead.history.member?.depth ?? 0) + 1, model, instructions };
  return [{ type: "created", incarnation: randomId(), agent: lead.history.agent, member }, message];
}
