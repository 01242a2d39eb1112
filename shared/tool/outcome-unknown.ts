/**
 * Throw this when a request went out and no answer came back, so that nobody knows whether it took effect. The model and
 * the operator are told, and calling the tool again needs approval until the operator settles it.
 */
export class OutcomeUnknownError extends Error {
  override readonly name = "OutcomeUnknownError";
}
