import type { Duration } from "../util/duration.ts";

const MB = 1024 * 1024;

/** Numbers are counts or bytes, and text is a duration. */
export const defaultLimits = {
  bodyBytes: 2 * MB,
  bodyDepth: 64,
  webhookBytes: 25 * MB,
  attachmentBytes: 20 * MB,
  conversationCharacters: 16_000_000,
  resultCharacters: 100_000,
  roundsPerTurn: 25,
  concurrentCalls: 16,
  waitingMessages: 100,
  messagesPerMinute: 60,
  tokensPerTurn: Number.POSITIVE_INFINITY,
  tokensPerConversation: Number.POSITIVE_INFINITY,
  crewSize: 5,
  crewDepth: 1,
  toolTime: "60s",
  modelTime: "10m",
  modelSilence: "2m",
  approvalLifetime: "7d",
};

export type LimitName = keyof typeof defaultLimits;

export type LimitsConfig = { [Name in LimitName]?: (typeof defaultLimits)[Name] extends string ? Duration : number };

/** With durations in milliseconds. */
export type Limits = Record<LimitName, number>;
