import type { Settings } from "../config/settings.ts";
import type { Conversation } from "../conversation/conversation.ts";
import { failTurn } from "../conversation/ending.ts";
import type { Event } from "../conversation/events.ts";
import { ModelError } from "../providers/model-error.ts";
import { messageOf } from "../util/errors.ts";
import { Problem } from "../util/problem.ts";

export const maxAttempts = 5;
const longestWait = 60 * 60_000;

/** Ends the turn at once, because neither waiting nor another model would help. */
export class TurnError extends Error {
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Doubles from a second, spread by up to a quarter so that conversations that failed together retry apart. */
export const backoff = (failures: number, now: number): number =>
  Math.round(1000 * 2 ** failures * (1 + (now % 251) / 1000));

/** What follows a failed model step: a remedy, a retry, the next model, or the end of the turn. */
export function afterFailure(
  conversation: Conversation,
  context: { settings: Settings; now: number; hasFallback: boolean },
  thrown: unknown,
): Event[] {
  const { settings, now, hasFallback } = context;
  const error = { code: codeOf(thrown), message: messageOf(thrown).slice(0, 2000) };
  if (thrown instanceof TurnError) return failTurn(conversation, settings, error);

  const { attempts, turn } = conversation.agenda;
  const remedy = turn?.setback?.error.code === error.code ? undefined : remedyFor(error);
  if (attempts + 1 < maxAttempts) {
    if (remedy) return [...remedy, { type: "setback", error, retryAt: now }];
    if (isTransient(thrown)) {
      const wait = Math.min(Math.max(requestedWait(thrown), backoff(attempts, now)), longestWait);
      return [{ type: "setback", error, retryAt: now + wait }];
    }
  }
  return hasFallback
    ? [{ type: "setback", error, retryAt: now, fallBack: true }]
    : failTurn(conversation, settings, error);
}

function remedyFor(error: { code: string; message: string }): Event[] | undefined {
  // The next round sees this setback and compacts.
  if (error.code === "context_length") return [];
  if (error.code === "stale_reasoning") return [{ type: "voided" }];
  if (error.code !== "file_rejected") return undefined;
  const message = `UnsupportedAttachmentError: the provider refused a file, so the files so far are left out. ${error.message}`;
  return [
    { type: "voided", withoutFiles: message },
    { type: "warned", warning: { code: "unsupported_attachment", message } },
  ];
}

const codeOf = (thrown: unknown): string =>
  thrown instanceof ModelError || thrown instanceof TurnError || thrown instanceof Problem
    ? thrown.code
    : "internal_error";

const isTransient = (thrown: unknown): boolean =>
  thrown instanceof ModelError ? thrown.transient : codeOf(thrown) !== "not_configured";

function requestedWait(thrown: unknown): number {
  if (thrown instanceof ModelError) return thrown.retryAfter ?? 0;
  return thrown instanceof Problem ? Number(thrown.members.retryAfter ?? 0) * 1000 : 0;
}
