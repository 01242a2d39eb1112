import { type ApprovalView, type UnknownCallView, viewApproval, viewUnknownCall } from "../approval/view.ts";
import type { Caller } from "../runtime/identity.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { Json } from "../util/json.ts";
import { toIso } from "../util/time.ts";
import type { Usage } from "./content.ts";
import type { Conversation } from "./conversation.ts";
import { type Status, statusOf } from "./due.ts";
import type { Failure } from "./events.ts";
import { feedOf, type MessageView, viewUserMessage } from "./feed.ts";
import type { Message } from "./history.ts";
import type { Log } from "./log.ts";

export interface ConversationSummary {
  id: string;
  owner: string;
  agent: string;
  status: Status;
  /** The start of the first message. */
  title: string;
  createdAt: string;
  updatedAt: string;
  usage: Usage;
  error?: Failure;
}

export interface ConversationView extends ConversationSummary {
  /** The latest answer, and its object if a schema was given. */
  text: string;
  output?: Json;
  /** In the order of their turns, with those that still wait for one last. */
  messages: MessageView[];
  approvals: ApprovalView[];
  unknownCalls: UnknownCallView[];
  warnings: Failure[];
  /** Each crewmate's `conversation` can be read like any other. */
  crew?: { name: string; model?: string; skills: string[]; conversation: string }[];
  /** Callbacks that have failed so far. Only for the operator. */
  failedCallbacks?: { status: string; error: string }[];
}

export function summarize({ key, conversation: { agenda, history } }: Log): ConversationSummary {
  return {
    id: key.id,
    owner: key.owner,
    agent: history.agent,
    status: statusOf(agenda),
    title: history.messages.values().next().value?.sent.text.slice(0, 120).toWellFormed() ?? "",
    createdAt: toIso(agenda.incarnation?.createdAt ?? 0),
    updatedAt: toIso(agenda.updatedAt),
    usage: { ...history.usage },
    error: agenda.failure?.error,
  };
}

/** With `answering`, `text` and `error` are those of that message. `last` bounds the messages and closed approvals. */
export async function viewConversation(
  runtime: Runtime,
  log: Log,
  viewer: Caller,
  options: { answering?: Message; last?: number } = {},
): Promise<ConversationView> {
  const { key, conversation } = log;
  const { agenda, history } = conversation;
  const answer = options.answering ? options.answering.answer : history.answer;
  const failure = agenda.revisit === options.answering?.id ? undefined : options.answering?.ending?.error;
  const { last = Number.POSITIVE_INFINITY } = options;
  const approvals = [...history.approvals.values()].filter(
    ({ decision }, i, all) => !decision || i >= all.length - last,
  );
  const failedCallbacks = [...history.deliveries.values()].flatMap(({ answer, status, error }) =>
    answer && error ? { status, error } : [],
  );
  return {
    ...summarize(log),
    ...(failure && { status: "failed", error: failure }),
    text: answer?.text ?? "",
    output: answer?.ending?.output,
    messages: lastMessages(conversation, last),
    unknownCalls: unknownCallsOf(log),
    warnings: [...history.warnings],
    crew:
      history.crew.size > 0
        ? [...history.crew.values()].map(({ name, model, skills, id }) => ({ name, model, skills, conversation: id }))
        : undefined,
    failedCallbacks: viewer.kind === "operator" && failedCallbacks.length > 0 ? failedCallbacks : undefined,
    approvals: await Promise.all(approvals.map((approval) => viewApproval(runtime, key, approval, viewer))),
  };
}

export function unknownCallsOf({ key, conversation: { agenda, history } }: Log): UnknownCallView[] {
  return agenda.unknown.flatMap((id) => history.calls.get(id) ?? []).map((call) => viewUnknownCall(key, call));
}

function lastMessages({ agenda, history, commits }: Conversation, count: number): MessageView[] {
  const newestFirst = agenda.queue
    .flatMap((id) => history.messages.get(id) ?? [])
    .map(viewUserMessage)
    .reverse();
  for (let i = commits.length - 1; i >= 0 && newestFirst.length < count; i--) {
    const commit = commits[i];
    for (const event of commit ? feedOf(commit, history).reverse() : [])
      if (event.type === "message") newestFirst.push(event.message);
  }
  return newestFirst.slice(0, count).reverse();
}
