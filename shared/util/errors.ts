/** The message of anything that can be thrown. Never throws itself. */
export function messageOf(thrown: unknown): string {
  try {
    if (typeof thrown !== "object" || thrown === null) return String(thrown);
    if ("message" in thrown && typeof thrown.message === "string" && thrown.message) return thrown.message;
    return thrown instanceof Error ? thrown.name : JSON.stringify(thrown);
  } catch {
    return "An error that cannot be shown as text";
  }
}

export const stackOf = (thrown: unknown): string => (thrown instanceof Error && thrown.stack) || messageOf(thrown);

/** The error at the bottom of a chain of causes. */
export const causeOf = (thrown: unknown): unknown =>
  thrown instanceof Error && thrown.cause ? causeOf(thrown.cause) : thrown;
