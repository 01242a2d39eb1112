import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { App, Stack } from "aws-cdk-lib";
import { Match, Template } from "aws-cdk-lib/assertions";
import { Secret } from "aws-cdk-lib/aws-secretsmanager";
import { afterAll, describe, expect, test } from "vitest";
import { Toolround } from "../../../infra/aws/cdk.ts";

const [bundle, outdir] = ["bundle", "out"].map((name) => mkdtempSync(join(tmpdir(), `toolround-${name}-`)));
writeFileSync(join(bundle, "index.mjs"), "");
afterAll(() => {
  for (const folder of [bundle, outdir]) rmSync(folder, { recursive: true });
});

function synthesize(props = (_stack: Stack) => ({})) {
  const stack = new Stack(new App({ outdir }), "Test", { env: { account: "111111111111", region: "eu-west-1" } });
  new Toolround(stack, "App", { bundle, secrets: "/toolround/shop", ...props(stack) });
  return Template.fromStack(stack);
}

/** A value of the template as text, with each resource called by its name in the construct. */
function show(value) {
  if (typeof value === "string") return value;
  if (value["Fn::Join"]) return value["Fn::Join"][1].map(show).join("");
  const id = value.Ref ?? value["Fn::GetAtt"][0];
  return id === "AWS::Partition" ? "aws" : id.replace(/^App|[0-9A-F]{8}$/g, "");
}

/** All that a function may do, as the actions on each resource. */
function permissions(template: Template, name: string) {
  const policies = Object.values(template.findResources("AWS::IAM::Policy")).map(({ Properties }) => Properties);
  const allowed = {};
  for (const { PolicyDocument } of policies.filter(({ Roles }) => show(Roles[0]) === `${name}Role`)) {
    for (const { Action, Resource } of PolicyDocument.Statement) {
      for (const resource of [Resource].flat().map(show)) {
        allowed[resource] = [...new Set([allowed[resource] ?? [], Action].flat())].sort();
      }
    }
  }
  return allowed;
}

const template = synthesize();

describe("permissions", () => {
  const logs = ["logs:CreateLogStream", "logs:PutLogEvents"];
  const objects = ["s3:DeleteObject", "s3:GetObject", "s3:PutObject"];
  const parameters = "arn:aws:ssm:eu-west-1:111111111111:parameter/toolround/shop";
  const store = {
    Table: ["DeleteItem", "GetItem", "PutItem", "Query", "UpdateItem"].map((action) => `dynamodb:${action}`),
    Bucket: ["s3:ListBucket"],
    "Bucket/commits/*": objects,
    "Bucket/attachments/*": objects,
    [parameters]: ["ssm:GetParametersByPath"],
    [`${parameters}/*`]: ["ssm:GetParametersByPath"],
  };

  test("the API may use the store and send to the queue", () => {
    expect(permissions(template, "Api")).toEqual({ ...store, Queue: ["sqs:SendMessage"], ApiLogs: logs });
  });

  test("the worker may also use the disk and take from the queue", () => {
    const queue = [
      "ChangeMessageVisibility",
      "DeleteMessage",
      "GetQueueAttributes",
      "GetQueueUrl",
      "ReceiveMessage",
      "SendMessage",
    ];
    const Queue = queue.map((action) => `sqs:${action}`);
    expect(permissions(template, "Worker")).toEqual({ ...store, "Bucket/disk/*": objects, Queue, WorkerLogs: logs });
  });

  test("the sweeper has no secrets and no bucket", () => {
    expect(permissions(template, "Sweeper")).toEqual({
      Table: ["dynamodb:Query", "dynamodb:UpdateItem"],
      "Table/index/wake": ["dynamodb:Query"],
      Queue: ["sqs:SendMessage"],
      SweeperLogs: logs,
    });
  });

  test("no role has a managed or inline policy besides", () => {
    template.resourceCountIs("AWS::IAM::Role", 3);
    template.allResourcesProperties("AWS::IAM::Role", { ManagedPolicyArns: Match.absent(), Policies: Match.absent() });
  });

  test("a secret, senders and Bedrock models are granted by name, and only the secret to the API", () => {
    const more = synthesize((stack) => ({
      secrets: new Secret(stack, "Keys"),
      emailSenders: ["approvals@example.com"],
      bedrockModels: ["us.anthropic.claude-sonnet-5-5", "meta.llama3.1-70b"],
    }));
    const added = (name) =>
      Object.keys(permissions(more, name)).filter((resource) => !permissions(template, name)[resource]);
    expect(added("Api")).toEqual(["Keys"]);
    expect(added("Worker").sort()).toEqual([
      "Keys",
      "arn:aws:bedrock:*::foundation-model/anthropic.claude-sonnet-5-5",
      "arn:aws:bedrock:*::foundation-model/meta.llama3.1-70b",
      "arn:aws:bedrock:eu-west-1:111111111111:inference-profile/us.anthropic.claude-sonnet-5-5",
      "arn:aws:ses:eu-west-1:111111111111:configuration-set/*",
      "arn:aws:ses:eu-west-1:111111111111:identity/*",
    ]);
    const Condition = { StringEquals: { "ses:FromAddress": ["approvals@example.com"] } };
    const Statement = Match.arrayWith([Match.objectLike({ Action: "ses:SendEmail", Condition })]);
    more.hasResourceProperties("AWS::IAM::Policy", { PolicyDocument: { Statement } });
  });
});

test("the table is on demand, recoverable and retained, with a sparse index of keys", () => {
  template.hasResource("AWS::DynamoDB::Table", {
    DeletionPolicy: "Retain",
    UpdateReplacePolicy: "Retain",
    Properties: {
      BillingMode: "PAY_PER_REQUEST",
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
      TimeToLiveSpecification: { AttributeName: "expires", Enabled: true },
      GlobalSecondaryIndexes: [{ IndexName: "wake", Projection: { ProjectionType: "KEYS_ONLY" } }],
    },
  });
});

test("the bucket is private, retained, and keeps no old versions", () => {
  const blocked = {
    BlockPublicAcls: true,
    BlockPublicPolicy: true,
    IgnorePublicAcls: true,
    RestrictPublicBuckets: true,
  };
  template.hasResource("AWS::S3::Bucket", {
    DeletionPolicy: "Retain",
    Properties: { PublicAccessBlockConfiguration: blocked, VersioningConfiguration: Match.absent() },
  });
});

test("the worker takes one message at a time, reports failures, and may chain past Lambda's loop detection", () => {
  template.hasResourceProperties("AWS::Lambda::Function", {
    Handler: "index.queue",
    RecursiveLoop: "Allow",
    Timeout: 900,
  });
  template.hasResourceProperties("AWS::Lambda::EventSourceMapping", {
    BatchSize: 1,
    FunctionResponseTypes: ["ReportBatchItemFailures"],
  });
});

test("a message outlasts an invocation, and one that keeps failing raises an alarm", () => {
  const [queue] = Object.values(template.findResources("AWS::SQS::Queue", { Properties: { RedrivePolicy: {} } }));
  expect(queue.Properties.VisibilityTimeout).toBeGreaterThan(900);
  const [deadLetters] = queue.Properties.RedrivePolicy.deadLetterTargetArn["Fn::GetAtt"];
  template.hasResourceProperties("AWS::CloudWatch::Alarm", {
    MetricName: "ApproximateNumberOfMessagesVisible",
    Dimensions: [{ Name: "QueueName", Value: { "Fn::GetAtt": [deadLetters, "QueueName"] } }],
    Threshold: 1,
  });
});

test("the sweeper runs every minute, and only the API has a URL, which streams", () => {
  const only = (type) => {
    template.resourceCountIs(type, 1);
    return Object.values(template.findResources(type))[0].Properties;
  };
  const [rule, url] = [only("AWS::Events::Rule"), only("AWS::Lambda::Url")];
  expect([rule.ScheduleExpression, show(rule.Targets[0].Arn)]).toEqual(["rate(1 minute)", "Sweeper"]);
  expect([url.InvokeMode, show(url.TargetFunctionArn)]).toEqual(["RESPONSE_STREAM", "Api"]);
  template.hasResourceProperties("AWS::Lambda::Permission", {
    Action: "lambda:InvokeFunction",
    InvokedViaFunctionUrl: true,
  });
});

test("the template holds where the secrets are, and refuses to hold one", () => {
  const [api] = Object.values(
    template.findResources("AWS::Lambda::Function", { Properties: { Handler: "index.http" } }),
  );
  expect(Object.entries(api.Properties.Environment.Variables).map(([name, value]) => `${name}=${show(value)}`)).toEqual(
    [
      "TOOLROUND_AWS_SECRETS=/toolround/shop",
      "TOOLROUND_TABLE=Table",
      "TOOLROUND_BUCKET=Bucket",
      "TOOLROUND_QUEUE_URL=Queue",
    ],
  );
  expect(() => synthesize(() => ({ environment: { ANTHROPIC_API_KEY: "k" } }))).toThrow("readable in the template");
  expect(() => synthesize(() => ({ secrets: "/" }))).toThrow("must be an SSM path");
});
