import { totalTokens } from "./agenda.ts";
import { type InputPart, noUsage, type ToolResult, textOf, type Usage } from "./content.ts";
import type { Commit, Event, FinishedEvent } from "./events.ts";
import { answerSoFar, type History } from "./history.ts";
import { defuse, notice } from "./notice.ts";
import { reportId } from "./outbox.ts";
import { applyToPrompt } from "./prompt.ts";
import { recordCallEvent } from "./record-call.ts";

// The fold of events into the history.

export function applyToHistory(history: History, event: Event, commit: Commit): void {
  switch (event.type) {
    case "created":
      history.agent = event.agent;
      history.member = event.member;
      break;
    case "recruited":
      history.crew.set(event.crewmate.name, event.crewmate);
      history.crewmates.set(event.crewmate.id, { crewmate: event.crewmate, through: -1, usage: noUsage(), doubts: [] });
      break;
    case "reported": {
      const { crewmate, through, usage, doubts } = event;
      Object.assign(history.crewmates.get(crewmate) ?? {}, { through, usage, doubts });
      break;
    }
    case "message": {
      const message = { id: commit.position, at: commit.at, sent: event };
      history.messages.set(message.id, message);
      if (event.key !== undefined) history.keys.set(event.key, message);
      if (event.files) history.files.push(...event.files);
      break;
    }
    case "asked":
      recordAsk(history, event, commit);
      break;
    case "replied":
      recordReply(history, event);
      break;
    case "spent":
      addUsage(history.usage, event.usage);
      break;
    case "warned":
      history.warnings.push(event.warning);
      break;
    case "ended": {
      // A cancel that only withdraws approvals ends no turn.
      if (history.current?.ending) break;
      const answer = { text: history.current?.answer?.text ?? "", ending: event };
      if (history.current) history.current.ending = event;
      if (history.current?.answer) history.answer = history.current.answer = answer;
      if (event.report) history.deliveries.set(reportId(commit.position), { status: "pending", answer });
      break;
    }
    case "picked":
      for (const name of event.names) history.lastUsed.set(name, history.turns);
      break;
    case "epoch":
    case "offered":
    case "told":
    case "compacted":
    case "voided":
    case "withdrawn":
      applyToPrompt(history.prompt, event);
      break;
    case "started":
    case "suspended":
    case "decided":
    case "assigned":
    case "relayed":
    case "finished":
      recordCallEvent(history, event, commit.at);
      break;
    case "delivered":
    case "undelivered": {
      const receipt = history.deliveries.get(event.id);
      if (!receipt) break;
      receipt.status = event.type === "delivered" ? "delivered" : event.retryAt ? "pending" : "failed";
      receipt.error = event.type === "delivered" ? undefined : event.error;
    }
  }
}

function recordAsk(history: History, event: Extract<Event, { type: "asked" }>, commit: Commit): void {
  const { entries } = history.prompt;
  if (history.unreported.length > 0) {
    const results = history.unreported.map(({ part, end }) => ({
      call: part,
      result: end ? resultForModel(end) : { parts: [notice(`Call ${part.id}: ${event.pending}`)] },
    }));
    entries.push({ role: "results", results });
    history.unreported = [];
  }
  if (event.late) {
    entries.push({ role: "user", parts: event.late });
    history.late = [];
  }
  // From here on the model knows of any result that came after all.
  if (history.interrupted.length > 0) history.interrupted = history.interrupted.filter(({ end }) => end?.outcome);
  const message = event.begins === undefined ? undefined : history.messages.get(event.begins);
  if (!message) return;
  message.followsFailure = message.takenAt === undefined ? history.current?.ending?.error?.code : undefined;
  message.ending = undefined;
  history.current = message;
  history.turns++;
  if (message.takenAt !== undefined) return;
  message.takenAt = commit.position;
  const { text, files = [] } = message.sent;
  const words: InputPart[] = text ? [{ type: "text", text: defuse(text) }] : [];
  entries.push({ role: "user", parts: files.length > 0 ? [...words, ...files] : words });
}

const resultForModel = ({ result, note }: FinishedEvent): ToolResult =>
  note ? { ...result, parts: [notice(note), ...result.parts] } : result;

function recordReply(history: History, { parts, stop, usage, direct }: Extract<Event, { type: "replied" }>): void {
  const { prompt, current: message } = history;
  if (!message) return;
  prompt.entries.push({ role: "assistant", parts });
  if (!direct) prompt.measured = { tokens: totalTokens(usage), entries: prompt.entries.length };
  addUsage(history.usage, usage);
  if (history.found.length > 0) history.found = [];
  history.answer = message.answer = {
    text: answerSoFar(message) + textOf(parts),
    isPartial: stop === "pause",
    isDirect: direct,
  };
  for (const part of parts) {
    if (part.type !== "call") continue;
    const call = { part, message, starts: 0, approvals: [] };
    history.calls.set(part.id, call);
    history.unreported.push(call);
    history.lastUsed.set(part.name, history.turns);
  }
}

function addUsage(total: Usage, usage: Usage): void {
  total.input += usage.input;
  total.output += usage.output;
  total.cacheRead += usage.cacheRead;
  total.cacheWrite += usage.cacheWrite;
}
