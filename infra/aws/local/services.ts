import { once } from "node:events";
import { mkdir } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { secretsVariable } from "../../../functions/lambda/secrets-source.ts";
import type { Email } from "../../../shared/runtime/platform.ts";
import { type Resources, resourceVariables } from "../../../shared/store/dynamodb/schema.ts";
import { own } from "../../../shared/util/json.ts";
import type { Variables } from "../../build/local-variables.ts";
import { withOptionalPeers } from "../optional-peer.ts";
import { createTable } from "./create-table.ts";
import { s3StandIn } from "./s3.ts";
import { sesStandIn } from "./ses.ts";
import { sqsStandIn } from "./sqs.ts";

export type LocalServices = Awaited<ReturnType<typeof startServices>>;

const region = "us-east-1";
const credentials = { accessKeyId: "local", secretAccessKey: "local" };

/** Adds to the given variables those that point the functions at these resources, behind one local endpoint. */
export function functionVariables(endpoint: string, resources: Resources, given: Variables): Variables {
  const services = ["DYNAMODB", "S3", "SQS", "SESV2"];
  // Bedrock may need the user's own credentials, and the local services take any.
  const dummies = { AWS_ACCESS_KEY_ID: credentials.accessKeyId, AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey };
  return {
    AWS_REGION: given.AWS_DEFAULT_REGION ?? region,
    ...given,
    ...(!given.AWS_ACCESS_KEY_ID && dummies),
    AWS_PROFILE: undefined,
    [secretsVariable]: undefined,
    ...Object.fromEntries(services.map((service) => [`AWS_ENDPOINT_URL_${service}`, endpoint])),
    AWS_IGNORE_CONFIGURED_ENDPOINT_URLS: "false",
    AWS_EC2_METADATA_DISABLED: "true",
    [resourceVariables.table]: resources.table,
    [resourceVariables.bucket]: resources.bucket,
    [resourceVariables.queueUrl]: resources.queueUrl,
  };
}

/** DynamoDB (dynalite), S3, SQS and SES on one loopback port, with their data in the folder `state`. */
export async function startServices(state: string, onEmail: (email: Email) => void) {
  const { default: dynalite } = await withOptionalPeers("dynalite", () => import("dynalite"));
  await mkdir(state, { recursive: true });
  const server = dynalite({ path: join(state, "dynamodb"), createTableMs: 0 });
  const [dynamodb] = server.listeners("request");
  const standIns = { s3: s3StandIn(join(state, "s3")), sqs: sqsStandIn(), ses: sesStandIn(onEmail) };

  async function route(request: IncomingMessage, response: ServerResponse) {
    const { method = "GET", url = "/", headers } = request;
    const gone = new AbortController();
    response.on("close", () => gone.abort());
    // Dynalite gets the body once it is whole, because it throws when a client hangs up halfway.
    const body = await buffer(request);
    const service = headers.authorization?.match(/\/(\w+)\/aws4_request/)?.[1] ?? "";
    if (service === "dynamodb") {
      return dynamodb?.(Object.assign(Readable.from([body]), { method, url, headers }), response);
    }
    const reply = await own(standIns, service)?.({ method, url, headers, body, signal: gone.signal });
    response.writeHead(reply ? (reply.status ?? 200) : 403, reply?.headers).end(reply?.body);
  }

  server.removeAllListeners("request");
  server.on("request", (request, response) => route(request, response).catch(() => response.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const client = { endpoint, region, credentials };
  const resources = { table: "toolround", bucket: "toolround", queueUrl: `${endpoint}/000000000000/toolround` };
  await createTable(resources.table, client);

  async function close() {
    const closed = promisify(server.close).call(server);
    server.closeAllConnections();
    await closed;
  }
  return { client, resources, close };
}
