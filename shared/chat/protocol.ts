import type { Json } from "../util/json.ts";

// The part of the AI SDK's UI message protocol that we speak: https://ai-sdk.dev/docs/ai-sdk-ui/stream-protocol

export type Prose = "text" | "reasoning";

/** Streamed and kept in the same shape. */
export type WholePart =
  | { type: "file"; url: string; mediaType: string; filename: string }
  | { type: "source-url"; sourceId: string; url: string; title?: string }
  | { type: "source-document"; sourceId: string; mediaType: string; title: string }
  | DataPart;

/** A later part with the same `id` replaces it. One that is `transient` only reaches `onData`. */
export interface DataPart {
  type: `data-${string}`;
  id?: string;
  data: unknown;
  transient?: true;
}

export type ToolChunk = { toolCallId: string } & (
  | { type: "tool-input-available"; toolName: string; input: Json; providerExecuted: true }
  | { type: "tool-approval-request"; approvalId: string; approvalDescriptor: unknown; reason?: string }
  | { type: "tool-approval-response"; approvalId: string; approved: boolean; reason?: string }
  | { type: "tool-output-available"; output: Json }
  | { type: "tool-output-error"; errorText: string }
  | { type: "tool-output-denied" }
);

export type UiChunk =
  | WholePart
  | ToolChunk
  | { type: "start"; messageId: string }
  | { type: "start-step" | "finish-step" | "reset-step" | "abort" }
  | { type: `${Prose}-${"start" | "end"}`; id: Prose }
  | { type: `${Prose}-delta`; id: Prose; delta: string }
  | { type: "finish"; finishReason: "stop" | "tool-calls" }
  | { type: "error"; errorText: string };

export interface ToolPart {
  type: `tool-${string}`;
  toolCallId: string;
  state: "input-available" | `approval-${"requested" | "responded"}` | `output-${"available" | "error" | "denied"}`;
  input: Json;
  providerExecuted: true;
  output?: Json;
  errorText?: string;
  approval?: { id: string; descriptor?: unknown; requestReason?: string; approved?: boolean; reason?: string };
}

export type UiPart = WholePart | ToolPart | { type: "step-start" } | { type: Prose; text: string; state?: "done" };

export interface UiMessage {
  id: string;
  role: "user" | "assistant";
  parts: UiPart[];
}
