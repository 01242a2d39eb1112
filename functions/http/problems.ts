import { logToConsole } from "../../shared/runtime/runtime.ts";
import { stackOf } from "../../shared/util/errors.ts";
import { Problem } from "../../shared/util/problem.ts";
import type { ApiContext } from "./context.ts";

/** A `Problem` as it is. Anything else is logged, and the caller learns only that it happened. */
export function toProblem(error: unknown, c: ApiContext): Problem {
  if (error instanceof Problem) return error;
  // The path is left out, because it may be an approval link.
  (c.get("runtime")?.log ?? logToConsole)({ level: "error", event: "request_failed", error: stackOf(error) });
  return new Problem("internal_error", "Something went wrong on our side. The operator's log has the details.");
}

/** An RFC 9457 problem document. */
export function answerProblem(error: unknown, c: ApiContext): Response {
  const { code, status, message, members } = toProblem(error, c);
  const title = code.replaceAll("_", " ").replace(/^./, (letter) => letter.toUpperCase());
  if (members.retryAfter) c.header("Retry-After", String(members.retryAfter));
  if (code === "unauthorized") c.header("WWW-Authenticate", "Bearer");
  const document = { type: `urn:toolround:${code}`, title, status, code, detail: message, ...members };
  return c.body(JSON.stringify(document), status, { "Content-Type": "application/problem+json" });
}
