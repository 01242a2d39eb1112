import type { Json, JsonObject, JsonSchema } from "../util/json.ts";

// What a conversation says, in no provider's shape. All of it is stored, so a change here is a change of format.

export interface TextPart {
  type: "text";
  text: string;
}

/** A file in the attachment store. */
export interface FilePart {
  type: "file";
  id: string;
  name: string;
  /** In lower case, without parameters. */
  mediaType: string;
  size: number;
}

/** Search results that the model can cite. */
export interface SourcesPart {
  type: "sources";
  sources: { source: string; title: string; text: string }[];
}

export type InputPart = TextPart | FilePart;

export interface ToolResult {
  /** May be empty, and a text may be blank. */
  parts: (InputPart | SourcesPart)[];
  isError?: true;
  /** The whole text, when `parts` had to be cut. It is for clients, and is never sent to a model. */
  whole?: FilePart;
}

export interface Citation {
  source: string;
  title?: string;
  citedText?: string;
}

/** What only the provider understands and must get back byte for byte, such as a signature. A new epoch drops it. */
interface Native {
  native?: Json;
}

export interface AnswerPart extends TextPart, Native {
  citations?: Citation[];
}

/** Reasoning, or any other block that only its provider can read. The text may be empty. A new epoch drops the part. */
export interface ReasoningPart extends Native {
  type: "reasoning";
  text: string;
}

export interface CallPart extends Native {
  type: "call";
  /** Ours: unique everywhere, at most 30 characters of `[A-Za-z0-9_-]`. */
  id: string;
  /** The provider's, kept only while it is unique in the epoch. Send `providerId ?? id`. */
  providerId?: string;
  /** As the model wrote it, which may be no legal tool name. */
  name: string;
  /** Empty when the model's text was not a JSON object. */
  arguments: JsonObject;
}

export type ReplyPart = AnswerPart | ReasoningPart | CallPart;

/** A tool as the model sees it, with its schema fitted to the provider. */
export interface ToolSpec {
  name: string;
  description: string;
  parameters: JsonSchema;
  strict?: boolean;
  /** This provider's share of the tool's `providerOptions`. */
  options?: JsonObject;
}

/**
 * One step of the history that a model is sent. Entries never change, so their rendering can be kept by identity.
 *
 * - `results` comes straight after each `assistant` entry that has calls, with one result for each, in their order.
 * - `user` entries may follow one another, and may follow `results`.
 * - `tools` follows a `user` or `results` entry, and is last or followed by an `assistant` entry.
 */
export type Entry =
  | { role: "user"; parts: InputPart[] }
  | { role: "assistant"; parts: ReplyPart[] }
  | { role: "results"; results: { call: CallPart; result: ToolResult }[] }
  | { role: "tools"; add: ToolSpec[]; remove: string[] };

/** Tokens. `input` leaves out those read from the cache or written to it. */
export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export const noUsage = (): Usage => ({ input: 0, output: 0, cacheRead: 0, cacheWrite: 0 });

export function textOf(parts: readonly { type: string; text?: string }[], type: "text" | "reasoning" = "text"): string {
  let text = "";
  for (const part of parts) if (part.type === type) text += part.text;
  return text;
}
