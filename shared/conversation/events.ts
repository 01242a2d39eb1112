import type { Steering, ToolPolicy } from "../config/config.ts";
import type { StopReason } from "../providers/provider.ts";
import type { Caller } from "../runtime/identity.ts";
import type { Json, JsonObject, JsonSchema } from "../util/json.ts";
import type { FilePart, InputPart, ReplyPart, ToolResult, ToolSpec, Usage } from "./content.ts";

// Everything that a log can hold. Words meant for the model are stored, not derived, so that no redeploy rewrites them.

/** One life of a conversation's id. Deleting the conversation ends it. */
export interface Incarnation {
  id: string;
  createdAt: number;
  /** In a tombstone, the conversations of its crew. */
  crewmates?: string[];
}

export interface Failure {
  code: string;
  message: string;
}

/** A message is known by the position of its commit. */
export interface MessageEvent extends Steering {
  type: "message";
  text: string;
  files?: FilePart[];
  caller: Caller;
  /** An idempotency key or a webhook's delivery id. */
  key?: string;
  tools?: ToolPolicy;
  output?: JsonSchema;
  /** The sender cannot be asked anything. */
  unattended?: true;
  /** Makes the turn run just this call, with no model. */
  call?: { name: string; arguments: JsonObject };
  /** In a lead's message to a crewmate: its share of the budget, and the tools with an unknown outcome elsewhere in the crew. */
  task?: { tokens?: number; doubts: string[] };
}

/** A request for a person's permission or, with `question`, for their input. */
export interface ApprovalRequest {
  id: string;
  /** The tool's description and digest when the person was asked. */
  description: string;
  digest: string;
  arguments: JsonObject;
  /** Empty when the requester decides. */
  approvers: string[];
  expiresAt: number;
  editable?: string[];
  /** The tool's schema when the person was asked. */
  parameters?: JsonSchema;
  /** Why a call that would otherwise run is put to a person. */
  caution?: string;
  /** The call goes on running while it waits for the answer. */
  held?: true;
  question?: { message: string; schema?: JsonSchema; url?: string; state?: Json };
}

export interface Decision {
  status: "approved" | "denied" | "expired" | "cancelled";
  /** A caller's `owner`, `approver:NAME`, or `toolround`. */
  by: string;
  /** The signed-in person behind an approver's link. */
  identity?: string;
  via: "api" | "link" | "chat" | "mcp" | "policy" | "deadline" | "cancel";
  reason?: string;
  /** All the arguments, when the approver changed any. */
  arguments?: JsonObject;
  /** The filled-in form of a question. */
  content?: JsonObject;
}

export interface OfferedTool {
  spec: ToolSpec;
  /** The catalogue's digest. The runtime's own tools have none. */
  digest?: string;
}

/** Changes to what the model is sent. They are stored with the reply that they led to. */
export type PromptEvent =
  | { type: "epoch"; model: string; instructions: string; tools: OfferedTool[] }
  | { type: "offered"; add: OfferedTool[]; remove: string[] }
  | { type: "picked"; names: string[] }
  /** A `correction` sends back an answer that did not fit the output schema. */
  | { type: "told"; parts: InputPart[]; correction?: true }
  /** The summary stands for the entries before `keepFrom`. */
  | { type: "compacted"; summary: InputPart[]; keepFrom: number }
  /** The prefix cannot be sent again. `withoutFiles` takes the place of each file from that entry on. */
  | { type: "voided"; withoutFiles?: { from: number; text: string } }
  /** This text takes the place of what the provider refused: all between the last reply and the last entry. */
  | { type: "withdrawn"; text: string };

export type TurnEvent =
  /**
   * The round is about to call the model. This closes the last reply's calls, with `pending` as the result of those that
   * still wait, then adds the late outcomes. With `begins`, a turn starts on behalf of that message.
   */
  | { type: "asked"; begins?: number; pending?: string; late?: InputPart[] }
  /** A `direct` reply is the runtime's own, for a message that named its calls. */
  | { type: "replied"; round: number; parts: ReplyPart[]; stop: StopReason; usage: Usage; direct?: true }
  /** Tokens of a reply that is not part of the history. */
  | { type: "spent"; usage: Usage }
  | { type: "warned"; warning: Failure }
  | { type: "setback"; error: Failure; retryAt: number; fallBack?: true }
  | { type: "ended"; status: "finished" | "failed" | "cancelled"; error?: Failure; output?: Json; report?: true }
  | { type: "retried" };

export interface FinishedEvent {
  type: "finished";
  call: string;
  result: ToolResult;
  /** What the runtime tells the model beside the result. */
  note?: string;
  /** How a call ended that gave no result of its own. `interrupted` is an idempotent tool's `unknown`, and a real result may yet replace either. */
  outcome?: "refused" | "denied" | "unknown" | "interrupted";
  /** Tools to offer from the next round on, such as the hits of `find_tools`. */
  found?: string[];
  /** What the operator found out about an unknown outcome. */
  settled?: { happened: boolean; note?: string };
}

export type CallEvent =
  /** `key` is that of the interrupted call which this one repeats. */
  | { type: "started"; call: string; idempotent?: true; key?: string }
  /** `arguments` are left out when they are the call's own. */
  | {
      type: "suspended";
      call: string;
      approval: Omit<ApprovalRequest, "arguments"> & { arguments?: JsonObject };
      notify?: { approver: string; notifier: number }[];
    }
  | { type: "decided"; call: string; approval: string; decision: Decision }
  /** The call waits for a crewmate, which may spend so many tokens on it. */
  | { type: "assigned"; call: string; crewmate: string; tokens?: number }
  /** Stands in for a crewmate's call that needs a person, until they decide. A `suspended` follows. */
  | { type: "relayed"; call: string; task: string; crewmate: string; name: string; arguments: JsonObject }
  | FinishedEvent;

export interface Crewmate {
  /** Of its conversation. */
  id: string;
  name: string;
  /** Absent when it uses the agent's. */
  model?: string;
  skills: string[];
  /** What the lead wrote, and that together with the text of the skills. */
  role: string;
  instructions: string;
}

/** What a crewmate's own conversation knows of its place. */
export interface Member extends Pick<Crewmate, "model" | "instructions"> {
  /** The id of the lead's conversation. */
  lead: string;
  depth: number;
}

export type CrewEvent =
  | { type: "recruited"; crewmate: Crewmate }
  /** A crewmate's total usage, and its tools with an unknown outcome, as of that position in its log. */
  | { type: "reported"; crewmate: string; through: number; usage: Usage; doubts: string[] };

export type LifeEvent =
  | { type: "created"; incarnation: string; agent: string; member?: Member }
  /** A round is known by the position of its `leased` commit. */
  | { type: "leased"; until: number }
  | { type: "renewed"; until: number }
  | { type: "released" }
  | { type: "delivered"; id: string }
  /** Without `retryAt`, it is given up. */
  | { type: "undelivered"; id: string; error: string; retryAt?: number }
  /** The tombstone, alone in its commit. It names what is still to be erased, and holds no content. */
  | { type: "deleted"; remains: Incarnation[] };

export type Event = MessageEvent | PromptEvent | TurnEvent | CallEvent | CrewEvent | LifeEvent;

export interface Commit {
  position: number;
  at: number;
  events: Event[];
}
