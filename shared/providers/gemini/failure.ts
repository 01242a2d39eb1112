import { refusalError } from "../common/failure.ts";
import type { ModelError, ModelErrorCode } from "../model-error.ts";

/** Google's `Status`, with the few details that matter here. */
export interface GoogleError {
  code?: number;
  message?: string;
  details?: { reason?: string; retryDelay?: string; violations?: { quotaId?: string }[] }[];
}

export function failureOf(error: GoogleError, key: string, headers?: Headers): ModelError {
  const delay = error.details?.find((detail) => detail.retryDelay)?.retryDelay;
  return refusalError({
    provider: "Gemini",
    status: error.code ?? 500,
    message: error.message ?? JSON.stringify(error),
    headers,
    secrets: [key],
    code: codeOf(error),
    retryAfter: delay ? Math.ceil(Number.parseFloat(delay) * 1000) : undefined,
  });
}

function codeOf({ message = "", details = [] }: GoogleError): ModelErrorCode | undefined {
  // A bad key is answered 400.
  if (details.some(({ reason }) => reason?.startsWith("API_KEY_"))) return "model_auth";
  const quotas = details.flatMap((detail) => detail.violations ?? []);
  if (quotas.some(({ quotaId }) => quotaId?.includes("PerDay"))) return "model_rejected";
  if (/thought.?signature/i.test(message)) return "stale_reasoning";
  if (/payload size exceeds/i.test(message)) return "context_length";
}
