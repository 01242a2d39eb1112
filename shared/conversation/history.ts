import { type CallPart, type FilePart, noUsage, type Usage } from "./content.ts";
import type {
  ApprovalRequest,
  Crewmate,
  Decision,
  Event,
  Failure,
  FinishedEvent,
  Member,
  MessageEvent,
} from "./events.ts";
import { emptyPrompt, type Prompt } from "./prompt.ts";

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

export const answerSoFar = ({ answer }: Message): string => (answer?.isPartial ? answer.text : "");

/** The last time that a person was asked to permit the call. Questions do not count. */
export const lastPermission = ({ approvals }: Call): Approval | undefined =>
  approvals.findLast(({ question }) => !question);
