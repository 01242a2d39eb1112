import { randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { Message } from "@aws-sdk/client-sqs";
import type { LambdaFunctionURLEvent, ScheduledEvent, SQSEvent } from "aws-lambda";

// The events that AWS sends to each of the three handlers.

const account = "000000000000";
const region = "us-east-1";

type Incoming = Pick<IncomingMessage, "method" | "url" | "headers">;

export function functionUrlEvent(
  { method = "GET", url = "/", headers }: Incoming,
  body: Buffer,
): LambdaFunctionURLEvent {
  const [rawPath = "/", ...query] = url.split("?");
  const now = new Date();
  return {
    version: "2.0",
    routeKey: "$default",
    rawPath,
    rawQueryString: query.join("?"),
    cookies: headers.cookie?.split("; "),
    headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, String(value)])),
    requestContext: {
      accountId: "anonymous",
      apiId: "local",
      domainName: headers.host ?? "localhost",
      domainPrefix: "local",
      http: {
        method,
        path: rawPath,
        protocol: "HTTP/1.1",
        sourceIp: "127.0.0.1",
        userAgent: headers["user-agent"] ?? "",
      },
      requestId: randomUUID(),
      routeKey: "$default",
      stage: "$default",
      time: now.toUTCString(),
      timeEpoch: now.getTime(),
    },
    body: body.length > 0 ? body.toString("base64") : undefined,
    isBase64Encoded: body.length > 0,
  };
}

export function queueEvent(messages: Message[]): SQSEvent {
  const now = String(Date.now());
  const Records = messages.map(({ MessageId = "", ReceiptHandle = "", Body = "", MD5OfBody = "" }) => ({
    messageId: MessageId,
    receiptHandle: ReceiptHandle,
    body: Body,
    attributes: {
      ApproximateReceiveCount: "1",
      SentTimestamp: now,
      SenderId: account,
      ApproximateFirstReceiveTimestamp: now,
    },
    messageAttributes: {},
    md5OfBody: MD5OfBody,
    eventSource: "aws:sqs",
    eventSourceARN: `arn:aws:sqs:${region}:${account}:toolround`,
    awsRegion: region,
  }));
  return { Records };
}

export const scheduledEvent = (): ScheduledEvent => ({
  version: "0",
  id: randomUUID(),
  "detail-type": "Scheduled Event",
  source: "aws.events",
  account,
  time: new Date().toISOString(),
  region,
  resources: [`arn:aws:events:${region}:${account}:rule/toolround`],
  detail: {},
});
