import type { Context, SQSBatchResponse, SQSEvent } from "aws-lambda";
import { runRound } from "../../shared/round/round.ts";
import type { ConversationKey } from "../../shared/runtime/identity.ts";
import type { AwsStore } from "../../shared/store/dynamodb/index.ts";
import { timeLeft } from "./deadline.ts";
import type { LoadRuntime } from "./deployment.ts";
import { logFailure } from "./log.ts";
import { replaceSpentWakeTime } from "./wake-time.ts";

/** Runs one round for each message. Those that fail are reported, and only they come again. */
export function queueHandler(aws: AwsStore, loadRuntime: LoadRuntime) {
  return async ({ Records }: SQSEvent, context: Context): Promise<SQSBatchResponse> => {
    const deadline = Date.now() + timeLeft(context);
    const rounds = Records.map(async ({ messageId, body }) => {
      try {
        const key = keyIn(body);
        const runtime = await loadRuntime();
        const hasCommitted = await aws.duringRound(key, () => runRound(runtime, key, { deadline }));
        if (!hasCommitted) await replaceSpentWakeTime(aws, runtime, key);
        return [];
      } catch (error) {
        logFailure("error", "round_failed", error, { message: body });
        return { itemIdentifier: messageId };
      }
    });
    return { batchItemFailures: (await Promise.all(rounds)).flat() };
  };
}

function keyIn(body: string): ConversationKey {
  const { owner, id } = JSON.parse(body);
  if (typeof owner === "string" && typeof id === "string") return { owner, id };
  throw new Error("The message names no conversation.");
}
