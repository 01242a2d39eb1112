import { Stack } from "aws-cdk-lib";
import type { Table } from "aws-cdk-lib/aws-dynamodb";
import { Grant, type IGrantable } from "aws-cdk-lib/aws-iam";
import type { Function as Lambda } from "aws-cdk-lib/aws-lambda";
import type { Bucket } from "aws-cdk-lib/aws-s3";
import type { Queue } from "aws-cdk-lib/aws-sqs";
import { folders, schema } from "../../../shared/store/dynamodb/schema.ts";

interface Parts {
  table: Table;
  bucket: Bucket;
  queue: Queue;
  api: Lambda;
  worker: Lambda;
  sweeper: Lambda;
}

/** The CDK's own grants also allow scans, batches and more, so each action that the code calls is named here. */
function allow(grantee: IGrantable, service: string, actions: string[], ...resourceArns: string[]) {
  Grant.addToPrincipal({ grantee, actions: actions.map((action) => `${service}:${action}`), resourceArns });
}

export function grantStorage({ table, bucket, queue, api, worker, sweeper }: Parts): void {
  const objects = ["GetObject", "PutObject", "DeleteObject"];
  for (const each of [api, worker]) {
    allow(each, "dynamodb", ["GetItem", "Query", "PutItem", "UpdateItem", "DeleteItem"], table.tableArn);
    allow(
      each,
      "s3",
      objects,
      ...[folders.commits, folders.attachments].map((name) => bucket.arnForObjects(`${name}*`)),
    );
    // Without it, S3 also answers 403 and not 404 for a missing object.
    allow(each, "s3", ["ListBucket"], bucket.bucketArn);
  }
  allow(worker, "s3", objects, bucket.arnForObjects(`${folders.disk}*`));
  allow(sweeper, "dynamodb", ["Query", "UpdateItem"], table.tableArn);
  allow(sweeper, "dynamodb", ["Query"], `${table.tableArn}/index/${schema.wakeIndex.name}`);
  for (const each of [api, worker, sweeper]) allow(each, "sqs", ["SendMessage"], queue.queueArn);
}

/** Lets it read the parameters directly under an SSM path. */
export function grantParameters(lambda: Lambda, path: string): void {
  const arn = Stack.of(lambda).formatArn({ service: "ssm", resource: `parameter${path}` });
  allow(lambda, "ssm", ["GetParametersByPath"], arn, `${arn}/*`);
}

/**
 * Lets it send from these addresses, whether the address or its domain is the verified identity. SES also checks the
 * identity's default configuration set, if it has one.
 */
export function grantEmail(lambda: Lambda, senders: string[]): void {
  const every = (resource: string) => Stack.of(lambda).formatArn({ service: "ses", resource, resourceName: "*" });
  Grant.addToPrincipal({
    grantee: lambda,
    actions: ["ses:SendEmail"],
    resourceArns: [every("identity"), every("configuration-set")],
    conditions: { StringEquals: { "ses:FromAddress": senders } },
  });
}

/** An inference profile such as `us.anthropic.…` also needs its model, in every region that it routes to. */
export function grantBedrock(lambda: Lambda, models: string[]): void {
  const stack = Stack.of(lambda);
  const arns = models.flatMap((model) => {
    if (model.startsWith("arn:")) return model;
    const base = model.replace(/^[a-z-]+\.(?=[a-z0-9]+\.[a-z])/, "");
    const arn = (resource: string, resourceName: string, more = {}) =>
      stack.formatArn({ service: "bedrock", resource, resourceName, ...more });
    const foundation = arn("foundation-model", base, { region: "*", account: "" });
    return base === model ? foundation : [foundation, arn("inference-profile", model)];
  });
  allow(lambda, "bedrock", ["InvokeModel", "InvokeModelWithResponseStream"], ...arns);
}
