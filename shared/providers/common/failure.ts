import { type Env, variable } from "../../runtime/identity.ts";
import { causeOf, messageOf } from "../../util/errors.ts";
import { ModelError, type ModelErrorCode } from "../model-error.ts";

/** A provider's refusal. One that arrives inside a stream takes the status it would have had outside. */
export interface Refusal {
  /** As people write it: "Anthropic". */
  provider: string;
  status: number;
  message: string;
  headers?: Pick<Headers, "get">;
  /** The credentials that were sent, since some servers quote them. */
  secrets?: (string | undefined)[];
  /** For what only this provider can tell from its own error codes. */
  code?: ModelErrorCode;
  retryAfter?: number;
}

const longestMessage = 1000;
const tooLong =
  /context.{0,10}(length|window|size|limit)|(prompt|input) is too long|input token.{0,40}exceed|too many (input )?tokens/i;
const staleReasoning =
  /bound to a different conversation|invalid .?signature.? in .?thinking|encrypted content .* be verified/i;
const badFile = /\b(images?|pdfs?|documents?|media.?type|mime.?type|image_url|file_data)\b/i;

export function refusalError(refusal: Refusal): ModelError {
  const { provider, status, headers, secrets = [] } = refusal;
  const message = masked(refusal.message, secrets);
  return new ModelError(refusal.code ?? codeOf(status, message), `${provider} answered ${status}: ${message}`, {
    retryAfter: refusal.retryAfter ?? retryAfterOf(headers),
  });
}

function codeOf(status: number, message: string): ModelErrorCode {
  if (status === 401 || status === 403) return "model_auth";
  if (status === 413) return "context_length";
  if (status === 429) return "rate_limited";
  if (status === 503 || status === 529) return "overloaded";
  if (status === 408 || status === 409 || status >= 500) return "model_unavailable";
  if (status !== 400 && status !== 422) return "model_rejected";
  if (tooLong.test(message)) return "context_length";
  if (staleReasoning.test(message)) return "stale_reasoning";
  // A tool's schema may well have a property called "image".
  return badFile.test(message) && !/schema|\btools\b/i.test(message) ? "file_rejected" : "model_rejected";
}

/** `retry-after` holds seconds or a date. */
function retryAfterOf(headers: Refusal["headers"]): number | undefined {
  const header = headers?.get("retry-after") || "none";
  const waits = [
    Number(headers?.get("retry-after-ms") || "none"),
    Number(header) * 1000,
    Date.parse(header) - Date.now(),
  ];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(Math.ceil(wait), 0);
}

function masked(message: string, secrets: (string | undefined)[]): string {
  // Local servers take any word as a key, and masking "x" would only garble the message.
  const text = secrets.reduce<string>(
    (text, key) => (key && key.length >= 8 ? text.replaceAll(key, "***") : text),
    message,
  );
  return text.slice(0, longestMessage).replace(/\/\/[^\s/@]+@/g, "//***@");
}

/** What to throw when a request got no answer, or its answer broke off. */
export function lostConnection(
  provider: string,
  thrown: unknown,
  signal: AbortSignal,
  secrets: (string | undefined)[] = [],
): unknown {
  if (signal.aborted) return signal.reason;
  if (thrown instanceof ModelError) return thrown;
  // The SDKs' own errors say only that it failed. A code such as ECONNREFUSED says why, and names no address.
  const { code, message } = Object(causeOf(thrown));
  const reason = typeof code === "string" ? code : messageOf(message || thrown);
  return new ModelError("model_unavailable", `The connection to ${provider} failed: ${masked(reason, secrets)}`);
}

export function requiredKey(env: Env, name: string): string {
  const key = variable(env, name);
  if (!key) throw new ModelError("model_auth", `${name} is not set.`);
  return key;
}
