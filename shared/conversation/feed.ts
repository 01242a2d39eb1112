import type { Json, JsonObject } from "../util/json.ts";
import { toIso } from "../util/time.ts";
import { type Citation, type FilePart, type SourcesPart, textOf, type Usage } from "./content.ts";
import type { Commit, Event, Failure, FinishedEvent } from "./events.ts";
import type { Approval, History, Message } from "./history.ts";

// The log as clients see it: the source of both a conversation's `messages` and its stream.

export interface AttachmentView {
  id: string;
  name: string;
  type: string;
  size: number;
}

export type MessageView = { id: string; at: string; text: string } & (
  | { role: "user"; attachments?: AttachmentView[] }
  | {
      role: "assistant";
      reasoning?: string;
      calls?: { id: string; tool: string; arguments: JsonObject }[];
      citations?: Citation[];
      /** The tools that the filter picked for this turn. */
      tools?: string[];
      usage: Usage;
    }
  | {
      role: "tool";
      callId: string;
      tool: string;
      isError: boolean;
      outcome?: FinishedEvent["outcome"];
      attachments?: AttachmentView[];
      sources?: SourcesPart["sources"];
    }
);

export type FeedEvent =
  | { type: "queued"; messageId: string }
  /** A turn begins on behalf of that message. */
  | { type: "turn"; messageId: string }
  | { type: "message"; message: MessageView; round?: number }
  | { type: "call"; callId: string; tool: string }
  | { type: "approval" | "decision"; approval: Approval }
  | { type: "warning"; warning: Failure }
  | { type: "retry"; error: Failure; retryAt: string }
  | { type: "end"; status: "finished" | "failed" | "cancelled"; error?: Failure; output?: Json };

export const messageId = (position: number): string => `m${position}`;

const unlessEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

const viewFiles = (files: FilePart[]) =>
  unlessEmpty(files.map(({ id, name, mediaType, size }) => ({ id, name, type: mediaType, size })));

export function viewUserMessage({ id, at, sent }: Message): MessageView {
  return { id: messageId(id), role: "user", at: toIso(at), text: sent.text, attachments: viewFiles(sent.files ?? []) };
}

export const feedOf = (commit: Commit, history: History): FeedEvent[] =>
  commit.events.flatMap((event, index) => project(event, index, commit, history));

function project(event: Event, index: number, commit: Commit, history: History): FeedEvent | FeedEvent[] {
  const stamp = () => ({ id: `${messageId(commit.position)}-${index}`, at: toIso(commit.at) });
  const toolOf = (call: string) => history.calls.get(call)?.part.name ?? "";
  switch (event.type) {
    case "message":
      return { type: "queued", messageId: messageId(commit.position) };
    case "asked": {
      const message = event.begins === undefined ? undefined : history.messages.get(event.begins);
      if (!message) return [];
      const turn = { type: "turn", messageId: messageId(message.id) } as const;
      return message.takenAt === commit.position
        ? [turn, { type: "message", message: viewUserMessage(message) }]
        : turn;
    }
    case "replied": {
      const { parts, usage, round } = event;
      const message: MessageView = {
        ...stamp(),
        role: "assistant",
        text: textOf(parts),
        reasoning: textOf(parts, "reasoning") || undefined,
        calls: unlessEmpty(
          parts.flatMap((part) =>
            part.type === "call" ? { id: part.id, tool: part.name, arguments: part.arguments } : [],
          ),
        ),
        citations: unlessEmpty(parts.flatMap((part) => (part.type === "text" && part.citations) || [])),
        tools: commit.events.find((other) => other.type === "picked")?.names,
        usage,
      };
      return { type: "message", message, round };
    }
    case "started":
      return { type: "call", callId: event.call, tool: toolOf(event.call) };
    case "finished": {
      const { parts, isError, whole } = event.result;
      const message: MessageView = {
        ...stamp(),
        role: "tool",
        callId: event.call,
        tool: toolOf(event.call),
        text: parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n"),
        isError: isError ?? false,
        outcome: event.outcome,
        attachments: viewFiles([...parts.filter((part) => part.type === "file"), ...(whole ? [whole] : [])]),
        sources: unlessEmpty(parts.flatMap((part) => (part.type === "sources" ? part.sources : []))),
      };
      return { type: "message", message };
    }
    case "suspended":
    case "decided": {
      const approval = history.approvals.get(event.type === "decided" ? event.approval : event.approval.id);
      return approval ? { type: event.type === "decided" ? "decision" : "approval", approval } : [];
    }
    case "warned":
      return { type: "warning", warning: event.warning };
    case "setback":
      return { type: "retry", error: event.error, retryAt: toIso(event.retryAt) };
    case "ended":
      return { type: "end", status: event.status, error: event.error, output: event.output };
    default:
      return [];
  }
}
