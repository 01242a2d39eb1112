import type { Settings } from "../config/settings.ts";
import type { Conversation } from "../conversation/conversation.ts";
import { failTurn } from "../conversation/ending.ts";
import type { Event, Failure } from "../conversation/events.ts";
import type { Message } from "../conversation/history.ts";
import { firstUnanswered, holdsFiles } from "../conversation/prompt.ts";
import { ModelError } from "../providers/model-error.ts";
import type { Env } from "../runtime/identity.ts";
import { redact } from "../runtime/redact.ts";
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
  context: { settings: Settings; env: Env; now: number; hasFallback: boolean },
  thrown: unknown,
): Event[] {
  const { settings, now, hasFallback } = context;
  const error = { code: codeOf(thrown), message: redact(context.env, messageOf(thrown)).slice(0, 2000) };
  const { attempts } = conversation.agenda;
  const remedy = remedyFor(conversation, error);
  if (thrown instanceof TurnError && !remedy) return failTurn(conversation, settings, error);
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

function remedyFor({ agenda, history }: Conversation, error: Failure): Event[] | undefined {
  const { entries } = history.prompt;
  if (error.code === "file_rejected" && holdsFiles(entries)) {
    // The files that the provider has accepted before go only if leaving out the new ones did not help.
    const from = holdsFiles(entries.slice(firstUnanswered(entries))) ? firstUnanswered(entries) : 0;
    const text = "UnsupportedAttachmentError: the provider refused this file, or one sent with it, so it is left out.";
    const warning = { code: "unsupported_attachment", message: `${text} ${error.message}` };
    return [
      { type: "voided", withoutFiles: { from, text } },
      { type: "warned", warning },
    ];
  }
  if (agenda.turn?.setback?.error?.code === error.code) return undefined;
  if (error.code === "stale_reasoning") return [{ type: "voided" }];
  // For these two, the next round sees the setback and changes its request.
  return error.code === "context_length" || blamesEarlierTurn(history.current, error.code) ? [] : undefined;
}

/** Whether a request may have been refused for what an earlier turn, refused in the same way, left in the prompt. */
export const blamesEarlierTurn = (message: Message | undefined, code: string | undefined): boolean =>
  (code === "model_rejected" || code === "refusal") && message?.followsFailure === code && !message.answer;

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
