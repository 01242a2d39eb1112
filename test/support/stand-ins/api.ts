import type { Citation, Usage } from "../../../shared/conversation/content.ts";
import type { ToolChoice } from "../../../shared/providers/provider.ts";
import type { Incoming } from "../json-server.ts";

/** One provider's API, written from its documentation and never from our provider's code. */
export interface Api {
  name: string;
  /** With the provider's prefix. */
  model: string;
  /** The variables that point the provider at the stand-in. */
  env(url: string): Record<string, string>;
  /** Calls `demand` for each rule, credentials included. */
  read(request: Incoming, ledger: Ledger): Omit<Seen, keyof Incoming>;
  /** A stream's last chunks are left out to break it, so give each event a chunk of its own. */
  write(reply: FullReply, seen: Seen, ledger: Ledger): { contentType: string; chunks: (string | Uint8Array)[] };
  /** The response for a failure. The server adds `retry-after`. `message` is for `invalid`. */
  fail(failure: Failure, message: string): { status: number; headers?: Record<string, string>; body: unknown };
  /** The chunk that says, in the middle of a stream, that the service is overloaded. */
  streamError: string | Uint8Array;
  can: {
    /** Whether `model` takes PNG and PDF files. */
    images: boolean;
    pdfs: boolean;
    /** Whether sources are citable blocks, and not JSON. */
    citations: boolean;
    /** What must come back: a signature from the ledger, only the text, or nothing. */
    reasoning: "signed" | "text" | false;
    /** Whether a request can say `none`, and switch parallel calls off. */
    noneChoice: boolean;
    parallelSwitch: boolean;
    /** Whether usage tells of tokens written to the cache. */
    cacheWrites: boolean;
  };
}

/** A request, in no provider's shape. */
export interface Seen extends Incoming {
  stream: boolean;
  instructions: string;
  /** Those that can be called now, after any additions and removals. `entry` is the definition as sent. */
  tools: { name: string; parameters: unknown; entry: Record<string, unknown> }[];
  toolChoice: ToolChoice;
  parallelCalls: boolean;
  maxTokens?: number;
  /** The history, flat and in order. A result's files and sources come straight after it, if they were inside it. */
  items: Item[];
}

export type Item =
  | { type: "user" | "assistant"; text: string }
  /** A signature that rides on another part counts as reasoning without text, before that part. */
  | { type: "reasoning"; text: string; signature?: string }
  | { type: "call"; id: string; name: string; arguments: unknown }
  | { type: "result"; id: string; text: string }
  | { type: "file"; mediaType: string; base64: string }
  | { type: "source"; source: string; title: string; text: string };

export interface Reply {
  /** Comes first. An API that has no redacted form sends a thought without text. */
  reasoning?: { text: string; redacted?: boolean }[];
  text?: string;
  citations?: Citation[];
  /** Arguments given as text are sent as they are, where the API sends text. */
  calls?: { name: string; arguments?: object | string; id?: string }[];
  stop?: "end" | "length" | "refusal";
  /** As Toolround should report it. */
  usage?: Usage;
  /** Half-way, the connection drops, the body ends cleanly, it goes silent, or it reports an error. */
  cut?: "drop" | "end" | "stall" | "error";
}

export interface FullReply extends Required<Omit<Reply, "calls" | "cut">> {
  calls: { name: string; arguments: string; id: string }[];
}

/** `file` is the refusal of an image that cannot be read. */
export type Failure = "invalid" | "auth" | "rate_limit" | "overloaded" | "server" | "context_length" | "file";

/** Remembers what each signature was issued for. */
export interface Ledger {
  sign(boundTo: unknown): string;
  /** Undefined for a signature that was never issued. */
  boundTo(signature: string): unknown;
}

export class Refused extends Error {
  readonly failure: Failure;
  constructor(message: string, failure: Failure) {
    super(message);
    this.failure = failure;
  }
}

export function demand(rule: unknown, message: string, failure: Failure = "invalid"): asserts rule {
  if (!rule) throw new Refused(message, failure);
}

/** Cuts text as a stream would. */
export const pieces = (text: string): string[] => text.match(/.{1,7}/gsu) ?? [];

export const sse = (data: unknown, event?: string): string =>
  `${event ? `event: ${event}\n` : ""}data: ${JSON.stringify(data)}\n\n`;
