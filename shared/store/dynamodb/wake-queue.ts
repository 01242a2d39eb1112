import { SendMessageCommand, SQSClient, type SQSClientConfig } from "@aws-sdk/client-sqs";
import { clientOptions } from "./client-options.ts";
import type { SendWake } from "./wake-index.ts";

/** A message is the conversation's key as JSON. It says only "run a round", so it may come twice, late or never. */
export function openWakeQueue(QueueUrl: string, now: () => number, config?: SQSClientConfig): SendWake {
  const client = new SQSClient({ ...clientOptions(2000), maxAttempts: 3, ...config });
  return async ({ owner, id }, wakeAt) => {
    const DelaySeconds = Math.max(0, Math.ceil((wakeAt - now()) / 1000));
    await client.send(new SendMessageCommand({ QueueUrl, DelaySeconds, MessageBody: JSON.stringify({ owner, id }) }));
  };
}
