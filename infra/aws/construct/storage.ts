import { Duration, RemovalPolicy } from "aws-cdk-lib";
import { AttributeType, BillingMode, ProjectionType, Table } from "aws-cdk-lib/aws-dynamodb";
import { BlockPublicAccess, Bucket, BucketEncryption } from "aws-cdk-lib/aws-s3";
import { Queue, QueueEncryption } from "aws-cdk-lib/aws-sqs";
import type { Construct } from "constructs";
import { schema } from "../../../shared/store/dynamodb/schema.ts";

export function createTable(scope: Construct): Table {
  const table = new Table(scope, "Table", {
    partitionKey: { name: schema.partitionKey, type: AttributeType.STRING },
    sortKey: { name: schema.sortKey, type: AttributeType.STRING },
    billingMode: BillingMode.PAY_PER_REQUEST,
    pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
    timeToLiveAttribute: schema.timeToLive,
    removalPolicy: RemovalPolicy.RETAIN,
  });
  table.addGlobalSecondaryIndex({
    indexName: schema.wakeIndex.name,
    partitionKey: { name: schema.wakeIndex.partitionKey, type: AttributeType.NUMBER },
    sortKey: { name: schema.wakeIndex.sortKey, type: AttributeType.NUMBER },
    projectionType: ProjectionType.KEYS_ONLY,
  });
  return table;
}

/** Not versioned, so that what is deleted is gone. */
export function createBucket(scope: Construct): Bucket {
  return new Bucket(scope, "Bucket", {
    blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
    encryption: BucketEncryption.S3_MANAGED,
    enforceSSL: true,
    removalPolicy: RemovalPolicy.RETAIN,
  });
}

export function createQueues(scope: Construct, workerTimeout: Duration): { queue: Queue; deadLetters: Queue } {
  const secured = { encryption: QueueEncryption.SQS_MANAGED, enforceSSL: true };
  const deadLetters = new Queue(scope, "DeadLetters", { ...secured, retentionPeriod: Duration.days(14) });
  const queue = new Queue(scope, "Queue", {
    ...secured,
    // The sweep retries sooner than this. Redelivery only serves to bring a round that keeps failing to the alarm.
    visibilityTimeout: workerTimeout.plus(Duration.minutes(1)),
    deadLetterQueue: { queue: deadLetters, maxReceiveCount: 3 },
  });
  return { queue, deadLetters };
}
