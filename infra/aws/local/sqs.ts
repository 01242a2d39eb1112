import { createHash, randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import type { StandIn } from "./stand-in.ts";

const md5 = (text: string) => createHash("md5").update(text).digest("hex");

/** One queue, in memory. It delivers each message once, and leaves what is lost to the sweep. */
export function sqsStandIn(): StandIn {
  const visible: string[] = [];
  const arrivals = new EventEmitter();

  function send({ MessageBody, DelaySeconds = 0 }: { MessageBody: string; DelaySeconds?: number }) {
    setTimeout(() => arrivals.emit("message", visible.push(MessageBody)), DelaySeconds * 1000).unref();
    return { MessageId: randomUUID(), MD5OfMessageBody: md5(MessageBody) };
  }

  async function receive({ WaitTimeSeconds = 0, MaxNumberOfMessages = 1 }, gone: AbortSignal) {
    const signal = AbortSignal.any([gone, AbortSignal.timeout(WaitTimeSeconds * 1000)]);
    while (visible.length === 0 && !signal.aborted) await once(arrivals, "message", { signal }).catch(() => {});
    const bodies = gone.aborted ? [] : visible.splice(0, MaxNumberOfMessages);
    const Messages = bodies.map((Body) => ({
      MessageId: randomUUID(),
      ReceiptHandle: randomUUID(),
      Body,
      MD5OfBody: md5(Body),
    }));
    return { Messages };
  }

  return async ({ headers, body, signal }) => {
    const input = JSON.parse(String(body));
    switch (headers["x-amz-target"]) {
      case "AmazonSQS.SendMessage":
        return { body: JSON.stringify(send(input)) };
      case "AmazonSQS.ReceiveMessage":
        return { body: JSON.stringify(await receive(input, signal)) };
      case "AmazonSQS.DeleteMessage":
        return { body: "{}" };
      default:
        return { status: 400, body: JSON.stringify({ __type: "UnsupportedOperation" }) };
    }
  };
}
