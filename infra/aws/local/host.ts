// A process that does for a built bundle what Lambda does: it turns requests, queue messages and a schedule into
// invocations. Unlike Lambda it runs many of them at once, and never freezes.

import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { DeleteMessageCommand, type Message, ReceiveMessageCommand, SQSClient } from "@aws-sdk/client-sqs";
import { resourceVariables } from "../../../shared/store/dynamodb/schema.ts";
import { timeouts } from "../timeouts.ts";
import { functionUrlEvent, queueEvent, scheduledEvent } from "./events.ts";
import { awslambda, invocationContext } from "./lambda-globals.ts";

export interface HostOptions {
  /** The folder of the bundle. */
  bundle: string;
  port: number;
  sweepEvery: number;
  /** The most rounds at once. */
  concurrency: number;
}

/** Lambda's limit on the event of a request, which holds the body in base64. */
const largestBodyBytes = (6 * 1024 * 1024 * 3) / 4;

const options: HostOptions = JSON.parse(process.argv[2] ?? "");
Object.assign(globalThis, { awslambda });
const handlers = await import(pathToFileURL(join(options.bundle, "index.mjs")).href);
const sqs = new SQSClient();
const QueueUrl = process.env[resourceVariables.queueUrl];

async function serve(request: IncomingMessage, response: ServerResponse) {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= largestBodyBytes) chunks.push(chunk);
  }
  if (size > largestBodyBytes) return response.writeHead(413).end("Lambda admits requests of at most 6 MB.");
  await handlers.http(functionUrlEvent(request, Buffer.concat(chunks)), response, invocationContext(timeouts.http));
}

async function deliver(message: Message) {
  const { batchItemFailures } = await handlers.queue(queueEvent([message]), invocationContext(timeouts.queue));
  if (batchItemFailures.length > 0) return;
  await sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle: message.ReceiptHandle }));
}

async function pollQueue() {
  const running = new Set<Promise<unknown>>();
  for (;;) {
    while (running.size >= options.concurrency) await Promise.race(running);
    const MaxNumberOfMessages = Math.min(10, options.concurrency - running.size);
    const receive = new ReceiveMessageCommand({ QueueUrl, MaxNumberOfMessages, WaitTimeSeconds: 20 });
    for (const message of (await sqs.send(receive)).Messages ?? []) {
      const invocation = deliver(message).catch(console.error);
      running.add(invocation);
      invocation.then(() => running.delete(invocation));
    }
  }
}

async function keepSchedule() {
  for (;;) {
    await handlers.sweep(scheduledEvent(), invocationContext(timeouts.sweep)).catch(console.error);
    await sleep(options.sweepEvery);
  }
}

const server = createServer((request, response) => serve(request, response).catch(() => response.destroy()));
await once(server.listen(options.port, "127.0.0.1"), "listening");
process.on("disconnect", () => process.exit());
process.send?.((server.address() as AddressInfo).port);
await Promise.all([pollQueue(), keepSchedule()]);
