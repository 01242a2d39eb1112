/** Each way in which a model call fails, and whether the same request may work later. */
const transient = {
  rate_limited: true,
  overloaded: true,
  /** A 5xx, a lost connection, or a stream that broke or stalled. */
  model_unavailable: true,
  /** Empty, unreadable, or discarded by the provider. */
  bad_reply: true,
  /** Too many tokens or bytes. The round compacts the history and tries again. */
  context_length: false,
  /** The provider refused a file. The round tells the model so and goes on without the files. */
  file_rejected: false,
  /** Signed reasoning no longer matches its prefix. The round starts a new epoch. */
  stale_reasoning: false,
  model_auth: false,
  /** Any other refusal of the request, a spent quota among them. */
  model_rejected: false,
} as const;

export type ModelErrorCode = keyof typeof transient;

/** Its message is stored and shown, so it never holds credentials or the request body. */
export class ModelError extends Error {
  override readonly name = "ModelError";
  readonly code: ModelErrorCode;
  readonly transient: boolean;
  /** Milliseconds that the provider asked us to wait. */
  readonly retryAfter: number | undefined;

  constructor(code: ModelErrorCode, message: string, options: { retryAfter?: number } = {}) {
    super(message);
    this.code = code;
    this.transient = transient[code];
    this.retryAfter = options.retryAfter;
  }
}
