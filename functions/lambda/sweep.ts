import type { Context, ScheduledEvent } from "aws-lambda";
import type { AwsStore } from "../../shared/store/dynamodb/index.ts";
import { messageOf } from "../../shared/util/errors.ts";
import { timeLeft } from "./deadline.ts";

/** Wakes what is due. It fails if it left anything undone, which raises the alarm; the next sweep carries on. */
export function sweepHandler(aws: AwsStore) {
  return async (_event: ScheduledEvent, context: Context): Promise<{ woken: number }> => {
    const outOfTime = AbortSignal.timeout(timeLeft(context));
    const { woken, errors } = await aws.sweep(outOfTime);
    if (outOfTime.aborted) throw new Error(`The sweep ran out of time after waking ${woken} conversations.`);
    if (errors.length > 0) throw new Error(`The sweep met ${errors.length} errors, first: ${messageOf(errors[0])}`);
    return { woken };
  };
}
