const statuses = {
  invalid_json: 400,
  invalid_request: 400,
  invalid_id: 400,
  unknown_agent: 400,
  unauthorized: 401,
  invalid_signature: 401,
  forbidden: 403,
  not_found: 404,
  agent_mismatch: 409,
  already_decided: 409,
  conflict: 409,
  not_failed: 409,
  approval_expired: 410,
  too_large: 413,
  unsupported_media_type: 415,
  idempotency_key_reused: 422,
  invalid_arguments: 422,
  queue_full: 429,
  rate_limited: 429,
  internal_error: 500,
  not_configured: 503,
  unavailable: 503,
} as const;

export type ProblemCode = keyof typeof statuses;

/** A refusal that is safe to show to the caller. The API sends it as an RFC 9457 problem document. */
export class Problem extends Error {
  override readonly name = "Problem";
  readonly code: ProblemCode;
  readonly status: (typeof statuses)[ProblemCode];
  /** Further members of the document. `retryAfter`, in seconds, also becomes a header. */
  readonly members: Record<string, unknown>;

  constructor(code: ProblemCode, detail: string, members: Record<string, unknown> = {}) {
    super(detail);
    this.code = code;
    this.status = statuses[code];
    this.members = members;
  }
}
