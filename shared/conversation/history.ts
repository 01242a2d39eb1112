import { totalTokens } from "./agenda.ts";
import {
  type CallPart,
  type FilePart,
  type InputPart,
  noUsage,
  type ToolResult,
  textOf,
  type Usage,
} from "./content.ts";
import type {
  ApprovalRequest,
  CallEvent,
  Commit,
  Crewmate,
  Decision,
  Event,
  Failure,
  FinishedEvent,
  Member,
  MessageEvent,
} from "./events.ts";
import { defuse, notice } from "./notice.ts";
import { notificationId, reportId } from "./outbox.ts";
import { applyToPrompt, emptyPrompt, type Prompt } from "./prompt.ts";

/** What has happened in a conversation, indexed for those who ask. It grows with the log. */
export interface History {
  agent: string;
  /** Present when this is a crewmate's conversation. */
  member: Member | undefined;
  /** The crew by name, and every conversation that it has had, with what was last reported of it. */
  crew: Map<string, Crewmate>;
  crewmates: Map<string, { crewmate: Crewmate; through: number; usage: Usage; doubts: string[] }>;
  messages: Map<number, Message>;
  /** Messages by idempotency key. */
  keys: Map<string, Message>;
  /** The message of the latest turn. */
  current: Message | undefined;
  turns: number;
  calls: Map<string, Call>;
  /** The last reply's calls, until their results are in the prompt. */
  unreported: Call[];
  /** Calls that finished after the model was given a stand-in for their result. */
  late: Call[];
  /** Idempotent calls that the model may repeat, and whose keys the repeats take over. */
  interrupted: Call[];
  approvals: Map<string, Approval>;
  files: FilePart[];
  prompt: Prompt;
  /** For each tool, the last turn that picked or called it. */
  lastUsed: Map<string, number>;
  /** The hits of `find_tools` since the last reply. */
  found: string[];
  /** The latest answer. */
  answer: Answer;
  usage: Usage;
  warnings: Failure[];
  /** How notifications and callbacks have fared. */
  deliveries: Map<string, Receipt>;
}

export interface Answer {
  text: string;
  /** The provider paused, so the next reply continues this text. */
  isPartial?: boolean;
  /** No model had a part in it. */
  isDirect?: boolean;
  ending?: Extract<Event, { type: "ended" }>;
}

export interface Message {
  id: number;
  at: number;
  sent: MessageEvent;
  /** The position at which its first turn began. */
  takenAt?: number;
  /** Absent until the model has replied to it. */
  answer?: Answer;
  /** How its latest turn ended. */
  ending?: Answer["ending"];
  /** The code with which the turn before its own failed. */
  followsFailure?: string;
}

export interface Call {
  part: CallPart;
  message: Message;
  starts: number;
  /** Its idempotency key, when that is not its id. */
  key?: string;
  /** Its approvals and questions, oldest first. */
  approvals: Approval[];
  end?: FinishedEvent;
  endedAt?: number;
  /** What its crewmate may spend on it. */
  tokens?: number;
  /** Present when it stands in for a crewmate's call: the id of our call that gave the task. */
  task?: string;
}

export interface Approval extends ApprovalRequest {
  call: Call;
  requestedAt: number;
  decision?: Decision & { at: number };
  notifications: Receipt[];
}

export interface Receipt {
  status: "pending" | "delivered" | "failed";
  error?: string;
  approver?: string;
  /** What a callback reports. */
  answer?: Answer;
}

export const emptyHistory = (): History => ({
  agent: "",
  member: undefined,
  crew: new Map(),
  crewmates: new Map(),
  messages: new Map(),
  keys: new Map(),
  current: undefined,
  turns: 0,
  calls: new Map(),
  unreported: [],
  late: [],
  interrupted: [],
  approvals: new Map(),
  files: [],
  prompt: emptyPrompt(),
  lastUsed: new Map(),
  found: [],
  answer: { text: "" },
  usage: noUsage(),
  warnings: [],
  deliveries: new Map(),
});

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

export const answerSoFar = ({ answer }: Message): string => (answer?.isPartial ? answer.text : "");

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

function recordCallEvent(history: History, event: CallEvent, at: number): void {
  if (event.type === "relayed" && !history.calls.has(event.call)) {
    const { call: id, task, name, arguments: input } = event;
    const message = history.calls.get(task)?.message;
    if (message)
      history.calls.set(id, {
        part: { type: "call", id, name, arguments: input },
        message,
        starts: 0,
        approvals: [],
        task,
      });
  }
  const call = history.calls.get(event.call);
  if (!call || event.type === "relayed") return;
  // A question that was asked while the call ran ends with that run.
  const open = event.type === "started" || event.type === "finished" ? call.approvals.at(-1) : undefined;
  if (open) open.decision ??= { status: "cancelled", by: "toolround", via: "cancel", at };

  if (event.type === "started") {
    call.starts++;
    call.key ??= event.key;
    if (event.key) history.interrupted = history.interrupted.filter(({ key, part }) => (key ?? part.id) !== event.key);
  } else if (event.type === "assigned") {
    call.tokens = event.tokens;
  } else if (event.type === "suspended") {
    const input = event.approval.arguments ?? call.part.arguments;
    const approval: Approval = { ...event.approval, arguments: input, call, requestedAt: at, notifications: [] };
    call.approvals.push(approval);
    history.approvals.set(approval.id, approval);
    for (const { approver, notifier } of event.notify ?? []) {
      const receipt: Receipt = { status: "pending", approver };
      approval.notifications.push(receipt);
      history.deliveries.set(notificationId(approval.id, approver, notifier), receipt);
    }
  } else if (event.type === "decided") {
    const approval = history.approvals.get(event.approval);
    if (approval) approval.decision = { ...event.decision, at };
  } else {
    call.end = event;
    call.endedAt = at;
    if (event.outcome === "interrupted") history.interrupted.push(call);
    if (event.found) history.found.push(...event.found);
    for (const part of event.result.parts) if (part.type === "file") history.files.push(part);
    if (event.result.whole) history.files.push(event.result.whole);
    if (!call.task && !history.unreported.includes(call) && !history.late.includes(call)) history.late.push(call);
  }
}

function addUsage(total: Usage, usage: Usage): void {
  total.input += usage.input;
  total.output += usage.output;
  total.cacheRead += usage.cacheRead;
  total.cacheWrite += usage.cacheWrite;
}
