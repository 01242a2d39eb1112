import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { CreateBucketCommand, S3Client } from "@aws-sdk/client-s3";
import { CreateSecretCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { CreateQueueCommand, SQSClient } from "@aws-sdk/client-sqs";
import { PutParameterCommand, SSMClient } from "@aws-sdk/client-ssm";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { createTable } from "../../infra/aws/local/create-table.ts";
import { openAwsStore } from "../../shared/store/dynamodb/index.ts";
import { toBytes } from "../../shared/util/bytes.ts";
import { buildShop } from "../support/lambda-shop.ts";

const program = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, "moto_server"))
  .find(existsSync);

describe.skipIf(!program)(
  "the Lambda bundle on moto (skipped unless moto_server is on PATH; see .ci/install-moto)",
  () => {
    const client = { endpoint: "", region: "us-east-1", credentials: { accessKeyId: "test", secretAccessKey: "test" } };
    const resources = { table: "shop", bucket: "shop", queueUrl: "" };
    let moto: ReturnType<typeof spawn>;
    let shop: Awaited<ReturnType<typeof buildShop>>;

    beforeAll(async () => {
      moto = spawn(program, ["--host", "127.0.0.1", "--port", "0"], { stdio: ["ignore", "ignore", "pipe"] });
      client.endpoint = await new Promise((resolve, reject) => {
        moto.once("close", () => reject(new Error("moto did not start")));
        moto.stderr.on("data", (text) => String(text).replace(/http:\/\/127\.0\.0\.1:\d+/, (url) => resolve(url)));
      });
      shop = await buildShop();
      await createTable(resources.table, client);
      await new S3Client(client).send(new CreateBucketCommand({ Bucket: resources.bucket }));
      resources.queueUrl = (await new SQSClient(client).send(new CreateQueueCommand({ QueueName: "shop" }))).QueueUrl;
    });

    afterAll(async () => {
      moto.kill();
      await Promise.all([once(moto, "close"), shop?.close()]);
    });

    async function start(source: string) {
      const env = { TOOLROUND_AWS_SECRETS: source, AWS_ENDPOINT_URL: client.endpoint };
      const functions = await shop.start({ client, resources }, { env });
      onTestFinished(functions.kill);
      return functions;
    }

    test("finishes a turn with an approval in the middle, with its secrets from SSM and a large message in S3", async () => {
      for (const [name, Value] of Object.entries(shop.secrets)) {
        await new SSMClient(client).send(
          new PutParameterCommand({ Name: `/shop/${name}`, Value, Type: "SecureString" }),
        );
      }
      const { call } = await start("/shop");
      const text = JSON.stringify({ order: "A1", amount: 80 }) + " \n".repeat(250_000);
      const paused = await call("/v1/conversations/a/messages?wait=60", { text });
      expect(paused).toMatchObject({ status: "waiting", approvals: [{ tool: "refund", status: "pending" }] });
      expect(shop.starts()).toEqual(["look_up A1"]);

      await call(`/v1/approvals/${paused.approvals[0].id}`, { decision: "approve" });
      expect(await call("/v1/conversations/a?wait=60")).toMatchObject({ status: "idle", text: "Done: refund ok" });
      expect(shop.starts()).toEqual(["look_up A1", "refund A1"]);
    });

    test("takes its secrets from Secrets Manager too", async () => {
      const SecretString = JSON.stringify(shop.secrets);
      const { ARN } = await new SecretsManagerClient(client).send(
        new CreateSecretCommand({ Name: "shop", SecretString }),
      );
      const { request } = await start(ARN);
      expect((await request("/v1/tools")).status).toBe(200);
    });

    test("the disk creates a file once, and lists awkward names as they were given", async () => {
      const { disk } = openAwsStore({ ...resources, client, warn: console.warn });
      const keys = ["a b", "a%20b", "a&<b>", "a+b", "é/😀"];
      for (const key of keys) expect(await disk.create(key, toBytes(key))).toBe(true);
      expect(await disk.create("a b", toBytes("again"))).toBe(false);
      const first = await disk.list({ prefix: "", limit: 3 });
      const second = await disk.list({ prefix: "", limit: 3, cursor: first.cursor });
      expect([...first.items, ...second.items].map(({ key }) => key)).toEqual(keys);
      expect([await disk.get("a+b"), await disk.get("absent")]).toEqual([toBytes("a+b"), undefined]);
    });
  },
);
