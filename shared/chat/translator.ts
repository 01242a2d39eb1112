import type { MessageView } from "../conversation/feed.ts";
import type { StreamEvent } from "../conversation/follow.ts";
import { approvalChunks, decisionChunks, type FileUrl, fileParts, resultChunk, sourcePart } from "./chunks.ts";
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
  readonly #urlOf: FileUrl;
  /** That of the latest turn. */
  #reply: Reply | undefined;
  /** For each message, how many replies it has. */
  readonly #replies = new Map<string, number>();
  readonly #calls = new Map<string, { reply: Reply; wasRefused: boolean }>();
  /** The parts being written. Absent between steps. */
  #step: Set<Prose> | undefined;

  constructor(urlOf: FileUrl) {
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
      case "decision": {
        const { approval } = event;
        const call = this.#calls.get(approval.callId);
        if (!call) return undefined;
        if (event.type === "approval") return { reply: call.reply, chunks: approvalChunks(approval) };
        // A tool whose question is declined still gives a result.
        call.wasRefused = approval.status !== "approved" && !approval.question;
        return { reply: call.reply, chunks: decisionChunks(approval) };
      }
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
    const sequel = this.#replies.get(messageId) ?? 0;
    this.#replies.set(messageId, sequel + 1);
    this.#reply = { messageId, sequel, sources: new Set() };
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
    for (const { id: toolCallId, tool: toolName, arguments: input } of calls) {
      this.#calls.set(toolCallId, { reply, wasRefused: false });
      // `providerExecuted` tells the page that the call is not for it to run.
      chunks.push({ type: "tool-input-available", toolCallId, toolName, input, providerExecuted: true });
    }
    return [...chunks, { type: "finish-step" }];
  }

  #result(result: Extract<MessageView, { role: "tool" }>): Translation | undefined {
    const call = this.#calls.get(result.callId);
    if (!call) return undefined;
    const { reply, wasRefused } = call;
    const files = fileParts(result.attachments, this.#urlOf);
    return { reply, chunks: [resultChunk(result, wasRefused), ...files, ...newSources(reply, result.sources)] };
  }
}

function newSources({ sources: shown }: Reply, sources: { source: string; title?: string }[] = []): UiChunk[] {
  return sources.filter(({ source }) => !shown.has(source) && shown.add(source)).map(sourcePart);
}
