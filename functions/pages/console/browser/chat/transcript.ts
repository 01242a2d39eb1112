import type { ApprovalView, ConversationEvent, MessageView } from "../../../../../shared/client/index.ts";
import type { Json, JsonObject } from "../../../../../shared/util/json.ts";
import type { Tone } from "../../../approval/layout.ts";

export type MessageOf<Role> = Extract<MessageView, { role: Role }>;

export interface CallStep {
  kind: "call";
  tool: string;
  arguments: JsonObject;
  /** Made in a crewmate's conversation, where its result goes too. */
  isRelayed?: boolean;
  isStarted?: boolean;
  progress?: Json;
  approvals: Map<string, ApprovalView>;
  result?: MessageOf<"tool">;
}

export type Step =
  | CallStep
  | { kind: "reply"; message: MessageOf<"assistant">; round: number }
  | { kind: "note"; tone: Tone; headline: string; detail?: string };

export interface Turn {
  message?: MessageOf<"user">;
  steps: Step[];
  rounds: number;
  /** Goes up with each change, so that the other turns need not be drawn again. */
  version: number;
}

/** A conversation as its events have told it so far. */
export class Transcript {
  readonly turns: Turn[] = [];
  /** The ids of the messages that wait for a turn. */
  readonly queued = new Set<string>();
  /** The reply that is being written. */
  draft = { text: "", reasoning: "" };
  lastId: string | undefined;
  readonly #calls = new Map<string, { call: CallStep; turn: Turn }>();

  apply(event: ConversationEvent): void {
    this.lastId = event.id;
    switch (event.type) {
      case "text":
      case "reasoning":
        this.draft[event.type] += event.text;
        break;
      case "reset":
        this.draft = { text: "", reasoning: "" };
        break;
      case "queued":
        this.queued.add(event.messageId);
        break;
      case "message":
        this.#addMessage(event.message);
        break;
      case "call":
        this.#call(event.callId, event.tool).isStarted = true;
        break;
      case "progress":
        this.#call(event.callId, "").progress = event.update;
        break;
      case "approval":
      case "decision": {
        const { approval } = event;
        const isKnown = this.#calls.has(approval.callId);
        const call = this.#call(approval.callId, approval.tool, approval.arguments);
        call.isRelayed ||= !isKnown;
        call.approvals.set(approval.id, approval);
        break;
      }
      case "warning":
        this.#note("warn", "Warning.", event.warning.message);
        break;
      case "retry":
        this.#note("warn", `Another try at ${new Date(event.retryAt).toLocaleTimeString()}.`, event.error.message);
        break;
      case "end":
        if (event.status === "failed") this.#note("bad", "The turn failed.", event.error?.message);
        if (event.status === "cancelled") this.#note("plain", "The turn was stopped.");
    }
  }

  #addMessage(message: MessageView): void {
    if (message.role === "user") {
      this.queued.delete(message.id);
      this.turns.push({ message, steps: [], rounds: 0, version: 0 });
    } else if (message.role === "tool") {
      this.#call(message.callId, message.tool).result = message;
    } else {
      const turn = this.#turn();
      turn.steps.push({ kind: "reply", message, round: ++turn.rounds });
      for (const call of message.calls ?? []) this.#call(call.id, call.tool, call.arguments);
      this.draft = { text: "", reasoning: "" };
    }
  }

  #note(tone: Tone, headline: string, detail?: string): void {
    this.#turn().steps.push({ kind: "note", tone, headline, detail });
  }

  /** The latest turn, for a change. */
  #turn(): Turn {
    const turn = this.turns.at(-1) ?? { steps: [], rounds: 0, version: 0 };
    if (this.turns.length === 0) this.turns.push(turn);
    turn.version++;
    return turn;
  }

  /** A call, for a change. A crewmate's is first heard of when it needs a person. */
  #call(id: string, tool: string, input: JsonObject = {}): CallStep {
    let known = this.#calls.get(id);
    if (!known) {
      known = { call: { kind: "call", tool, arguments: input, approvals: new Map() }, turn: this.#turn() };
      known.turn.steps.push(known.call);
      this.#calls.set(id, known);
    }
    known.turn.version++;
    return known.call;
  }
}
