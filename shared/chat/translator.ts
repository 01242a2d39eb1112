import type { ApprovalView } from "../approval/view.ts";
import { messageId as idOfMessage, type MessageView } from "../conversation/feed.ts";
import type { StreamEvent } from "../conversation/follow.ts";
import type { History } from "../conversation/history.ts";
import {
  approvalChunk,
  callChunk,
  decisionChunks,
  type FileUrl,
  fileParts,
  relayedChunk,
  resultChunk,
  sourcePart,
} from "./chunks.ts";
import { type ReplyName, replyId } from "./ids.ts";
import type { Prose, UiChunk } from "./protocol.ts";

interface Reply extends ReplyName {
  sources: Set<string>;
}

export interface Translation {
  reply: ReplyName;
  chunks: UiChunk[];
}

/** Turns a conversation's events, from any message on, into chunks, and says which assistant message they belong to. */
export class Translator {
  readonly #history: History;
  readonly #urlOf: FileUrl;
  /** That of the latest turn. */
  #reply: Reply | undefined;
  /** Each message's latest. */
  readonly #replies = new Map<string, Reply>();
  readonly #calls = new Map<string, { reply: Reply; wasRefused?: boolean; isRelayed?: boolean }>();
  /** The parts being written. Absent between steps. */
  #step: Set<Prose> | undefined;

  constructor(history: History, urlOf: FileUrl) {
    this.#history = history;
    this.#urlOf = urlOf;
  }

  translate(event: StreamEvent): Translation | undefined {
    switch (event.type) {
      case "turn":
        return this.#beginTurn(event.messageId);
      case "text":
      case "reasoning":
        return this.#inTurn(() => this.#write(event.type, event.text));
      case "reset":
        this.#step?.clear();
        return this.#inTurn(() => [{ type: "reset-step" }]);
      case "message": {
        const { message } = event;
        if (message.role === "assistant") return this.#inTurn((reply) => this.#endStep(reply, message));
        return message.role === "tool" ? this.#result(message) : undefined;
      }
      case "approval":
        return this.#ask(event.approval);
      case "decision":
        return this.#decide(event.approval);
      case "progress": {
        const data = { toolCallId: event.callId, update: event.update };
        const reply = this.#calls.get(event.callId)?.reply;
        return reply && { reply, chunks: [{ type: "data-progress", data, transient: true }] };
      }
      case "warning":
        return this.#inTurn(() => [{ type: "data-warning", data: event.warning }]);
      case "end":
        return this.#inTurn(() => (event.output === undefined ? [] : [{ type: "data-output", data: event.output }]));
      default:
        return undefined;
    }
  }

  #inTurn(chunksFor: (reply: Reply) => UiChunk[]): Translation | undefined {
    const reply = this.#reply;
    return reply && { reply, chunks: chunksFor(reply) };
  }

  #beginTurn(messageId: string): Translation | undefined {
    if (this.#reply?.messageId === messageId) return undefined;
    const sequel = (this.#replies.get(messageId)?.sequel ?? -1) + 1;
    this.#reply = { messageId, sequel, sources: new Set() };
    this.#replies.set(messageId, this.#reply);
    this.#step = undefined;
    return this.#inTurn((reply) => [{ type: "start", messageId: replyId(reply) }]);
  }

  #write(id: Prose, delta: string): UiChunk[] {
    const chunks: UiChunk[] = this.#step ? [] : [{ type: "start-step" }];
    this.#step ??= new Set();
    if (!this.#step.has(id)) chunks.push({ type: `${id}-start`, id });
    this.#step.add(id);
    chunks.push({ type: `${id}-delta`, id, delta });
    return chunks;
  }

  #endStep(reply: Reply, { calls = [], citations }: Extract<MessageView, { role: "assistant" }>): UiChunk[] {
    const chunks: UiChunk[] = this.#step
      ? [...this.#step].map((id) => ({ type: `${id}-end`, id }))
      : [{ type: "start-step" }];
    this.#step = undefined;
    chunks.push(...newSources(reply, citations));
    for (const { id } of calls) this.#calls.set(id, { reply });
    return [...chunks, ...calls.map(callChunk), { type: "finish-step" }];
  }

  /** No reply has announced a crewmate's call. It gets a step of its own, so that answering it completes a step. */
  #ask(approval: ApprovalView): Translation | undefined {
    const { callId: id } = approval;
    const known = this.#calls.get(id);
    if (known) return { reply: known.reply, chunks: [approvalChunk(approval)] };
    const reply = this.#replies.get(idOfMessage(this.#history.calls.get(id)?.message.id ?? -1));
    if (!reply) return undefined;
    this.#calls.set(id, { reply, isRelayed: true });
    const call = callChunk({ ...approval, id });
    return { reply, chunks: [{ type: "start-step" }, call, { type: "finish-step" }, approvalChunk(approval)] };
  }

  #decide(approval: ApprovalView): Translation | undefined {
    const call = this.#calls.get(approval.callId);
    if (!call) return undefined;
    // A tool whose question is declined still gives a result.
    call.wasRefused = approval.status !== "approved" && !approval.question;
    const closing = call.isRelayed && !call.wasRefused ? [relayedChunk(approval)] : [];
    return { reply: call.reply, chunks: [...decisionChunks(approval), ...closing] };
  }

  #result(result: Extract<MessageView, { role: "tool" }>): Translation | undefined {
    const call = this.#calls.get(result.callId);
    if (!call) return undefined;
    const { reply, wasRefused = false } = call;
    const files = fileParts(result.attachments, this.#urlOf);
    return { reply, chunks: [resultChunk(result, wasRefused), ...files, ...newSources(reply, result.sources)] };
  }
}

function newSources({ sources: shown }: Reply, sources: { source: string; title?: string }[] = []): UiChunk[] {
  return sources.filter(({ source }) => !shown.has(source) && shown.add(source)).map(sourcePart);
}
