import type { Context } from "aws-lambda";

/** Left over for what a handler does last: the message for the next round, or the end of a response. */
const margin = 5000;

/** How many milliseconds a handler's work may still take. */
export const timeLeft = (context: Context): number => Math.max(0, context.getRemainingTimeInMillis() - margin);
