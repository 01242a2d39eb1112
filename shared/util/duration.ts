import ms, { type StringValue } from "ms";

/** Milliseconds, or text such as `"90s"`, `"3d"` or `"2 hours"`. */
export type Duration = number | string;

export function toMilliseconds(duration: Duration): number {
  const milliseconds = typeof duration === "number" ? duration : duration && ms(duration as StringValue);
  if (typeof milliseconds === "number" && Number.isFinite(milliseconds) && milliseconds > 0) return milliseconds;
  throw new RangeError(
    `${JSON.stringify(duration)} is not a duration. Use milliseconds, or text such as "90s" or "3d".`,
  );
}
