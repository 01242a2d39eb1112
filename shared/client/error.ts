import type { ApprovalView } from "../approval/view.ts";
import type { ProblemCode } from "../util/problem.ts";

/** `unreachable` means that no answer came, and `bad_response` that it was not the API's, such as a proxy's page. */
export type ErrorCode = ProblemCode | "unreachable" | "bad_response";

interface ProblemDocument {
  code: ErrorCode;
  detail: string;
  status?: number;
  retryAfter?: number;
  approval?: ApprovalView;
}

export class ToolroundError extends Error {
  override readonly name = "ToolroundError";
  readonly code: ErrorCode;
  readonly status: number | undefined;
  /** Seconds to wait before trying again. */
  readonly retryAfter: number | undefined;
  /** With `already_decided` and `approval_expired`, the approval as it stands. */
  readonly approval: ApprovalView | undefined;

  constructor(problem: ProblemDocument, options?: ErrorOptions) {
    super(problem.detail, options);
    this.code = problem.code;
    this.status = problem.status;
    this.retryAfter = problem.retryAfter;
    this.approval = problem.approval;
  }
}

export const hasType = (response: Response, mediaType: string): boolean =>
  response.headers.get("Content-Type")?.startsWith(mediaType) ?? false;

export async function errorOf(response: Response): Promise<ToolroundError> {
  if (hasType(response, "application/problem+json")) return new ToolroundError(await response.json());
  await response.body?.cancel();
  const { status } = response;
  const detail = `The server answered ${status}, but not as a Toolround API does. Check the URL.`;
  return new ToolroundError({ code: "bad_response", status, detail });
}

/** Whether the same request may do better in a moment. */
export const isPassing = ({ code, status = 0 }: ToolroundError): boolean =>
  code === "unreachable" || (status >= 500 && code !== "not_configured");
