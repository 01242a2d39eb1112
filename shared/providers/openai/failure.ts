import { isRecord } from "../../util/json.ts";
import { refusalError } from "../common/failure.ts";
import type { ModelError, ModelErrorCode } from "../model-error.ts";

/** A server that speaks one of OpenAI's APIs. */
export interface Endpoint {
  /** As messages name it. */
  provider: string;
  baseUrl: string;
  key: string | undefined;
}

/** The error object of OpenAI's APIs, or whatever another server sent in its place. Inside a stream it has no status. */
export function failureOf(endpoint: Endpoint, error: unknown, status?: number, headers?: Headers): ModelError {
  const fields = isRecord(error) ? error : { message: error };
  const said = fields.message ?? fields.detail ?? error;
  const message = typeof said === "string" ? said : JSON.stringify(said);
  return refusalError({
    provider: endpoint.provider,
    status: status ?? statusOf(fields),
    message,
    headers,
    secrets: [endpoint.key],
    code: codeOf(String(fields.code), message),
    retryAfter: headers?.has("retry-after") || headers?.has("retry-after-ms") ? undefined : waitIn(message),
  });
}

function statusOf({ code, type }: Record<string, unknown>): number {
  if (Number(code) >= 400 && Number(code) < 600) return Number(code);
  const kind = `${code} ${type}`;
  if (kind.includes("rate_limit")) return 429;
  if (/overloaded|slow_down/.test(kind)) return 503;
  return /invalid|policy|mismatch|image|context_length|quota/.test(kind) ? 400 : 500;
}

function codeOf(code: string, message: string): ModelErrorCode | undefined {
  if (code === "insufficient_quota") return "model_rejected";
  // A request larger than a whole minute's allowance is answered 429, but no wait would help it.
  if (code === "context_length_exceeded" || message.startsWith("Request too large")) return "context_length";
  if (
    code === "invalid_encrypted_content" ||
    /'reasoning' was provided without|required 'reasoning' item/.test(message)
  ) {
    return "stale_reasoning";
  }
  // Local servers answer 404 or 500 when a text-only model is sent an image.
  if (/image|^invalid_file/.test(code) || /image input|multimodal/i.test(message)) return "file_rejected";
}

/** A rate limit met inside a stream has no headers, but its message gives the wait. */
function waitIn(message: string): number | undefined {
  const [, amount, unit] = /try again in ([\d.]+) ?(ms|s)/.exec(message) ?? [];
  return amount === undefined ? undefined : Math.ceil(Number(amount) * (unit === "s" ? 1000 : 1));
}
