import { hash } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer, request as forward } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { DynamoDBClient, paginateScan } from "@aws-sdk/client-dynamodb";
import { createTable } from "../../infra/aws/local/create-table.ts";
import { startServices } from "../../infra/aws/local/services.ts";
import { openAwsStore } from "../../shared/store/dynamodb/index.ts";
import { openS3 } from "../../shared/store/dynamodb/s3.ts";

export interface AwsCall {
  service: string;
  /** `PutItem`, `SendMessage` and so on; for S3, the HTTP method. */
  operation: string;
  input: Record<string, unknown>;
  output?: Record<string, unknown>;
}

/** What becomes of a call: it is throttled, refused, swallowed, served twice, or served with its reply lost. */
export type Fault = "throttle" | "refuse" | "swallow" | "double" | "lose reply" | undefined;

const errors = { throttle: "ThrottlingException", refuse: "AccessDeniedException" };

/** The local AWS services behind a proxy that records each call, and injects the faults that `fault` chooses. */
export async function startAws({ record = true } = {}) {
  const state = await mkdtemp(join(tmpdir(), "toolround-aws-"));
  const emails = [];
  const services = await startServices(state, (email) => emails.push(email));
  const { port } = new URL(services.client.endpoint);

  const proxy = createServer((request, response) => relay(request, response).catch(() => response.destroy()));
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const client = { ...services.client, endpoint: `http://127.0.0.1:${proxy.address().port}` };
  let tables = 0;

  async function relay(request, response) {
    const { method, url: path, headers } = request;
    const body = await buffer(request);
    const operation = headers["x-amz-target"]?.split(".")[1];
    const service = headers.authorization.match(/\/(\w+)\/aws4_request/)[1];
    const call: AwsCall = { service, operation: operation ?? method, input: operation ? JSON.parse(body) : { path } };
    if (record) aws.calls.push(call);
    const fault = await aws.fault(call);
    if (fault === "throttle" || fault === "refuse") {
      return response.writeHead(400).end(JSON.stringify({ __type: errors[fault] }));
    }
    if (fault === "swallow") return response.end(JSON.stringify(acknowledgement(call)));
    const gone = new AbortController();
    response.on("close", () => response.writableFinished || gone.abort());
    const send = async () => {
      const sent = forward({ host: "127.0.0.1", port, method, path, headers, signal: gone.signal }).end(body);
      const [reply] = await once(sent, "response");
      return { reply, bytes: await buffer(reply) };
    };
    if (fault === "double") await send();
    const { reply, bytes } = await send();
    if (record && operation) call.output = JSON.parse(bytes);
    await aws.afterCall(call);
    if (fault === "lose reply") return response.destroy();
    response.writeHead(reply.statusCode, reply.headers).end(bytes);
  }

  const aws = {
    client,
    resources: { ...services.resources, queueUrl: `${client.endpoint}/000000000000/toolround` },
    emails,
    calls: [] as AwsCall[],
    fault: (_call: AwsCall): Fault | Promise<Fault> => undefined,
    afterCall: (_call: AwsCall): unknown => undefined,

    /** A store on the shared table. Two of them share nothing else, like two processes. */
    open: (options = {}) => openAwsStore({ ...aws.resources, client, warn: () => {}, ...options }),

    /** Moves on to an empty table and bucket, and forgets the calls and faults so far. */
    async reset() {
      aws.resources.table = `toolround-${++tables}`;
      await createTable(aws.resources.table, services.client);
      const bucket = openS3(aws.resources.bucket, services.client)("");
      for (const { key } of await aws.objects()) await bucket.delete(key);
      Object.assign(aws, { calls: [], fault: () => undefined, afterCall: () => undefined });
    },

    /** Every item of the table, or of one of its indexes. */
    async items(IndexName?: string) {
      const scan = paginateScan(
        { client: new DynamoDBClient(services.client) },
        { TableName: aws.resources.table, IndexName },
      );
      return (await Array.fromAsync(scan)).flatMap((page) => page.Items);
    },

    async objects() {
      return (await openS3(aws.resources.bucket, services.client)("").list({ prefix: "", limit: 100_000 })).items;
    },

    async close() {
      proxy.close().closeAllConnections();
      await services.close();
      await rm(state, { recursive: true });
    },
  };
  return aws;
}

/** What SQS answers to a message that it has taken. */
const acknowledgement = ({ input }: AwsCall) => ({
  MessageId: "lost",
  MD5OfMessageBody: hash("md5", input.MessageBody),
});
