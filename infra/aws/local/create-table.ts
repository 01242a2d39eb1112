import {
  CreateTableCommand,
  DynamoDBClient,
  type DynamoDBClientConfig,
  waitUntilTableExists,
} from "@aws-sdk/client-dynamodb";
import { schema } from "../../../shared/store/dynamodb/schema.ts";

const keySchema = ({ partitionKey, sortKey }: { partitionKey: string; sortKey: string }) => [
  { AttributeName: partitionKey, KeyType: "HASH" as const },
  { AttributeName: sortKey, KeyType: "RANGE" as const },
];

/** Creates the table on a local DynamoDB, unless an earlier run has. */
export async function createTable(TableName: string, config: DynamoDBClientConfig): Promise<void> {
  const { wakeIndex } = schema;
  const client = new DynamoDBClient(config);
  const command = new CreateTableCommand({
    TableName,
    BillingMode: "PAY_PER_REQUEST",
    KeySchema: keySchema(schema),
    AttributeDefinitions: [
      { AttributeName: schema.partitionKey, AttributeType: "S" },
      { AttributeName: schema.sortKey, AttributeType: "S" },
      { AttributeName: wakeIndex.partitionKey, AttributeType: "N" },
      { AttributeName: wakeIndex.sortKey, AttributeType: "N" },
    ],
    GlobalSecondaryIndexes: [
      { IndexName: wakeIndex.name, KeySchema: keySchema(wakeIndex), Projection: { ProjectionType: "KEYS_ONLY" } },
    ],
  });
  await client.send(command).catch((error) => {
    if (error.name !== "ResourceInUseException") throw error;
  });
  await waitUntilTableExists({ client, minDelay: 0.01, maxDelay: 0.1, maxWaitTime: 60 }, { TableName });
  client.destroy();
}
