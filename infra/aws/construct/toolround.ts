import { Duration, RemovalPolicy } from "aws-cdk-lib";
import { type Alarm, type Metric, TreatMissingData } from "aws-cdk-lib/aws-cloudwatch";
import type { Table } from "aws-cdk-lib/aws-dynamodb";
import { Rule, Schedule } from "aws-cdk-lib/aws-events";
import { LambdaFunction } from "aws-cdk-lib/aws-events-targets";
import { Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import * as lambda from "aws-cdk-lib/aws-lambda";
import { SqsEventSource } from "aws-cdk-lib/aws-lambda-event-sources";
import { LogGroup, RetentionDays } from "aws-cdk-lib/aws-logs";
import type { Bucket } from "aws-cdk-lib/aws-s3";
import type { ISecret } from "aws-cdk-lib/aws-secretsmanager";
import type { Queue } from "aws-cdk-lib/aws-sqs";
import { Construct } from "constructs";
import { secretsVariable } from "../../../functions/lambda/secrets-source.ts";
import { resourceVariables } from "../../../shared/store/dynamodb/schema.ts";
import { sweepInterval } from "../../../shared/store/dynamodb/wake-index.ts";
import { timeouts } from "../timeouts.ts";
import { grantBedrock, grantEmail, grantParameters, grantStorage } from "./permissions.ts";
import { createBucket, createQueues, createTable } from "./storage.ts";

export interface ToolroundProps {
  /** The folder that `toolround build --platform aws` wrote. */
  bundle: string;
  /** An SSM path such as `/toolround/shop` with a parameter for each variable, or a secret that is a JSON object. */
  secrets: string | ISecret;
  /** Variables that are no secret. They are written into the template. */
  environment?: Record<string, string>;
  /** The addresses that notifiers may send from, through SES. */
  emailSenders?: string[];
  /** The ids of the Bedrock models that rounds may call. */
  bedrockModels?: string[];
  /** In MB, for the API and the worker. Defaults to 512. */
  memorySize?: number;
  /** The most rounds that run at once, from 2 to 1,000. Defaults to what the account allows. */
  maxConcurrentRounds?: number;
}

const secretName = /(KEY|SECRET|TOKEN|PASSWORD)$|^AWS_BEARER_TOKEN/i;

/**
 * A whole deployment: three functions, and the table, bucket and queue that they share.
 *
 * @example
 * const app = new Toolround(stack, "Shop", { bundle: ".toolround/lambda", secrets: "/toolround/shop" });
 * ordersTable.grantReadData(app.worker);
 */
export class Toolround extends Construct {
  readonly url: string;
  readonly table: Table;
  readonly bucket: Bucket;
  readonly queue: Queue;
  /** Serves HTTP. */
  readonly api: lambda.Function;
  /** Runs rounds, and so the tools. Grant it what they need. */
  readonly worker: lambda.Function;
  readonly sweeper: lambda.Function;
  /** They have no actions until you add some. */
  readonly alarms: Alarm[];

  constructor(scope: Construct, id: string, props: ToolroundProps) {
    super(scope, id);
    const { secrets, environment = {}, memorySize = 512 } = props;
    check(props);

    this.table = createTable(this);
    this.bucket = createBucket(this);
    const { queue, deadLetters } = createQueues(this, Duration.millis(timeouts.queue));
    this.queue = queue;

    const code = lambda.Code.fromAsset(props.bundle);
    const source = typeof secrets === "string" ? secrets : secrets.secretArn;
    const app = { code, memorySize, environment: { ...environment, [secretsVariable]: source } };
    this.api = this.createFunction("Api", "http", app);
    // Lambda would cut a turn off after about 16 rounds. The limit on rounds per turn is the guard instead.
    this.worker = this.createFunction("Worker", "queue", { ...app, recursiveLoop: lambda.RecursiveLoop.ALLOW });
    this.sweeper = this.createFunction("Sweeper", "sweep", { code, memorySize: 512, retryAttempts: 0 });

    const publicStream = { authType: lambda.FunctionUrlAuthType.NONE, invokeMode: lambda.InvokeMode.RESPONSE_STREAM };
    this.url = this.api.addFunctionUrl(publicStream).url;
    const maxConcurrency = props.maxConcurrentRounds;
    this.worker.addEventSource(
      new SqsEventSource(queue, { batchSize: 1, reportBatchItemFailures: true, maxConcurrency }),
    );
    const schedule = Schedule.rate(Duration.millis(sweepInterval));
    new Rule(this, "Schedule", { schedule, targets: [new LambdaFunction(this.sweeper)] });

    grantStorage(this);
    for (const reader of [this.api, this.worker]) {
      if (typeof secrets === "string") grantParameters(reader, secrets);
      else secrets.grantRead(reader);
    }
    if (props.emailSenders?.length) grantEmail(this.worker, props.emailSenders);
    if (props.bedrockModels?.length) grantBedrock(this.worker, props.bedrockModels);

    this.alarms = [
      this.alarm("DeadLetterAlarm", deadLetters.metricApproximateNumberOfMessagesVisible(), "A round keeps failing."),
      this.alarm("SweepAlarm", this.sweeper.metricErrors(), "The sweep fails, so deadlines may pass unserved."),
    ];
  }

  private createFunction(
    id: string,
    handler: keyof typeof timeouts,
    props: lambda.FunctionOptions & { code: lambda.Code },
  ): lambda.Function {
    const logs = { retention: RetentionDays.ONE_MONTH, removalPolicy: RemovalPolicy.DESTROY };
    const logGroup = new LogGroup(this, `${id}Logs`, logs);
    // The CDK's default role may write to every log group of the account.
    const role = new Role(this, `${id}Role`, { assumedBy: new ServicePrincipal("lambda.amazonaws.com") });
    logGroup.grantWrite(role);
    return new lambda.Function(this, id, {
      ...props,
      role,
      logGroup,
      runtime: lambda.Runtime.NODEJS_24_X,
      architecture: lambda.Architecture.ARM_64,
      handler: `index.${handler}`,
      timeout: Duration.millis(timeouts[handler]),
      environment: {
        ...props.environment,
        [resourceVariables.table]: this.table.tableName,
        [resourceVariables.bucket]: this.bucket.bucketName,
        [resourceVariables.queueUrl]: this.queue.queueUrl,
      },
    });
  }

  private alarm(id: string, metric: Metric, alarmDescription: string): Alarm {
    const treatMissingData = TreatMissingData.NOT_BREACHING;
    return metric.createAlarm(this, id, { threshold: 1, evaluationPeriods: 1, treatMissingData, alarmDescription });
  }
}

function check({ secrets, environment = {} }: ToolroundProps) {
  if (typeof secrets === "string" && !/^(\/[\w.-]+)+$/.test(secrets)) {
    throw new Error(`secrets must be an SSM path such as "/toolround/shop", with no slash at its end, or a secret.`);
  }
  const exposed = Object.keys(environment).find((name) => secretName.test(name));
  if (exposed) throw new Error(`${exposed} would be readable in the template. Put it in \`secrets\` instead.`);
}
