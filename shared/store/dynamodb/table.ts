import {
  type AttributeValue,
  ConditionalCheckFailedException,
  DeleteItemCommand,
  DynamoDBClient,
  type DynamoDBClientConfig,
  GetItemCommand,
  PutItemCommand,
  QueryCommand,
  UpdateItemCommand,
} from "@aws-sdk/client-dynamodb";
import { clientOptions } from "./client-options.ts";

type Attributes = Record<string, string | number | undefined>;

export type Key = { pk: string; sk: string };

/** In expressions, `#name` stands for the attribute and `:name` for the entry of `values`. */
interface Conditional {
  when?: string;
  values?: Attributes;
}

interface Query {
  where: string;
  values: Attributes;
  index?: string;
  after?: Key;
  limit?: number;
  newestFirst?: boolean;
}

export type Table = ReturnType<typeof openTable>;

/** How many requests one operation has under way at a time. The SDK keeps 50 connections. */
export const concurrency = 32;

/** A table whose items are flat, and whose reads are consistent wherever DynamoDB can do that. */
export function openTable(TableName: string, config?: DynamoDBClientConfig) {
  const client = new DynamoDBClient({ ...clientOptions(5000), ...config });

  async function* pages<Item extends Key>({ where, values, index, after, limit, newestFirst }: Query) {
    let start = after && marshall(after);
    let left = limit ?? Number.POSITIVE_INFINITY;
    do {
      const { Items = [], LastEvaluatedKey } = await client.send(
        new QueryCommand({
          TableName,
          IndexName: index,
          ConsistentRead: !index,
          KeyConditionExpression: where,
          ExclusiveStartKey: start,
          Limit: limit && left,
          ScanIndexForward: !newestFirst,
          ...placeholders(where, values),
        }),
      );
      yield Items.map(unmarshall<Item>);
      start = LastEvaluatedKey;
      left -= Items.length;
    } while (start && left > 0);
  }

  return {
    pages,

    query: async <Item extends Key>(query: Query): Promise<Item[]> =>
      (await Array.fromAsync(pages<Item>(query))).flat(),

    async get<Item>(key: Key): Promise<Item | undefined> {
      const { Item } = await client.send(new GetItemCommand({ TableName, Key: keyOf(key), ConsistentRead: true }));
      return Item && unmarshall<Item>(Item);
    },

    /** Says whether the condition held. */
    put(item: Key & Attributes, { when, values }: Conditional = {}): Promise<boolean> {
      const input = { TableName, Item: marshall(item), ConditionExpression: when, ...placeholders(when, values) };
      return held(client.send(new PutItemCommand(input)));
    },

    /** Says whether the condition held. */
    update(key: Key, change: string, { when, values }: Conditional): Promise<boolean> {
      const input = { TableName, Key: keyOf(key), UpdateExpression: change, ConditionExpression: when };
      return held(client.send(new UpdateItemCommand({ ...input, ...placeholders(`${change} ${when}`, values) })));
    },

    async delete(key: Key): Promise<void> {
      await client.send(new DeleteItemCommand({ TableName, Key: keyOf(key) }));
    },
  };
}

async function held(write: Promise<unknown>): Promise<boolean> {
  try {
    await write;
    return true;
  } catch (error) {
    if (error instanceof ConditionalCheckFailedException) return false;
    throw error;
  }
}

function placeholders(expression = "", values?: Attributes) {
  const names = expression.match(/#\w+/g)?.map((name) => [name, name.slice(1)]);
  return {
    ExpressionAttributeNames: names && Object.fromEntries(names),
    ExpressionAttributeValues: values && marshall(values, ":"),
  };
}

const keyOf = ({ pk, sk }: Key) => marshall({ pk, sk });

function marshall(attributes: Attributes, prefix = ""): Record<string, AttributeValue> {
  const item: Record<string, AttributeValue> = {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) item[prefix + name] = typeof value === "string" ? { S: value } : { N: String(value) };
  }
  return item;
}

function unmarshall<Item>(item: Record<string, AttributeValue>): Item {
  return Object.fromEntries(Object.entries(item).map(([name, { S, N }]) => [name, S ?? Number(N)])) as Item;
}
