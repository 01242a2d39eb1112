import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { openS3 } from "../../../../shared/store/dynamodb/s3.ts";
import { toBytes } from "../../../../shared/util/bytes.ts";
import { startAws } from "../../../support/aws-services.ts";

const aws = await startAws();
afterAll(aws.close);
beforeEach(aws.reset);

const key = { owner: "user:ann", id: "order" };
const large = (word: string) => word.repeat(100_000);

function failOnce(operation: string, fault: "lose reply" | "throttle") {
  aws.fault = (call) => {
    if (call.operation !== operation) return undefined;
    aws.fault = () => undefined;
    return fault;
  };
}

/** Runs something after the next such call has been served, and before its sender hears of it. */
function meanwhile(operation: string, act: () => Promise<unknown>) {
  aws.afterCall = (call) => {
    if (call.operation !== operation) return undefined;
    aws.afterCall = () => undefined;
    return act();
  };
}

describe("a write whose reply was lost", () => {
  test.each(["small", large("large")])("is no conflict with itself in the log (%#)", async (data) => {
    const { log } = aws.open().store;
    failOnce("PutItem", "lose reply");
    expect(await log.append(key, { position: 0, data }, undefined)).toBe(true);
    expect(aws.calls.filter(({ operation }) => operation === "PutItem")).toHaveLength(2);
    expect(await log.read(key, 0)).toEqual([{ position: 0, data }]);
  });

  test("does not bring back a commit that was erased in between", async () => {
    const { log } = aws.open().store;
    failOnce("PutItem", "lose reply");
    meanwhile("PutItem", () => aws.open().store.log.erase(key, 1));
    await log.append(key, { position: 0, data: "private" }, undefined);
    expect(JSON.stringify(await aws.items())).not.toContain("private");
  });

  test("counts as a won compare-and-set, even when another writer has followed", async () => {
    const { values } = aws.open().store;
    failOnce("UpdateItem", "lose reply");
    meanwhile("UpdateItem", () => values.set("ann", "count", "2", 1));
    expect(await values.set("ann", "count", "1", 0)).toBe(true);
    expect(await values.get("ann", "count")).toEqual({ value: "2", version: 2 });
  });

  test("counts as having created the file", async () => {
    const { disk } = aws.open();
    failOnce("PUT", "lose reply");
    expect(await disk.create("notes.txt", toBytes("a"))).toBe(true);
    expect(await disk.create("notes.txt", toBytes("a"))).toBe(false);
  });
});

test("a throttled put is repeated", async () => {
  failOnce("PutItem", "throttle");
  expect(await aws.open().store.log.append(key, { position: 0, data: "a" }, undefined)).toBe(true);
});

test("a refused put throws, and is not taken for a lost race", async () => {
  aws.fault = () => "refuse";
  await expect(aws.open().store.log.append(key, { position: 0, data: "a" }, undefined)).rejects.toThrow();
});

test("the losers of a race for a large commit leave nothing in S3, and cannot touch the winner's data", async () => {
  const texts = ["aa", "bb", "cc"].map(large);
  const won = await Promise.all(
    texts.map((data) => aws.open().store.log.append(key, { position: 0, data }, undefined)),
  );
  expect(await aws.open().store.log.read(key, 0)).toEqual([{ position: 0, data: texts[won.indexOf(true)] }]);
  expect(await aws.objects()).toHaveLength(1);
});

test("erasing leaves no content in the table or the bucket, and a stale writer adds none", async () => {
  const { log } = aws.open().store;
  const stale = aws.open().store.log;
  await stale.append(key, { position: 0, data: "private" }, undefined);
  await log.append(key, { position: 1, data: large("private") }, undefined);
  await log.publish(key, { round: 1, index: 0, data: "private" });
  await log.append(key, { position: 2, data: "tombstone" }, undefined);
  await log.erase(key, 2);
  expect(await stale.append(key, { position: 1, data: large("private") }, undefined)).toBe(false);
  const items = await aws.items();
  expect(JSON.stringify(items)).not.toContain("private");
  expect(items.filter(({ expires }) => !expires).map(({ data }) => data.S)).toEqual(["tombstone"]);
  expect(await aws.objects()).toEqual([]);
});

test("a large commit is left out when it is erased during a read, and is an error when it has merely vanished", async () => {
  const { log } = aws.open().store;
  await log.append(key, { position: 0, data: large("first") }, undefined);
  meanwhile("Query", () => log.erase(key, 1));
  expect(await log.read(key, 0)).toEqual([]);

  await log.append(key, { position: 1, data: large("second") }, undefined);
  const [object] = await aws.objects();
  await openS3(aws.resources.bucket, aws.client)("").delete(object.key);
  await expect(log.read(key, 0)).rejects.toThrow(/S3 object of commit 1 .* is missing/);
});

test("a log longer than one page of a query is read whole, with consistent reads only", async () => {
  const { log } = aws.open().store;
  for (let position = 0; position < 25; position++) await log.append(key, { position, data: large("a") }, undefined);
  expect(await aws.open().store.log.read(key, 0)).toHaveLength(25);
  const queries = aws.calls.filter(({ operation }) => operation === "Query");
  expect(queries.map(({ input }) => input.ConsistentRead)).toEqual([true, true, true]);
});

test("a cursor of another listing is the client's fault", async () => {
  const { listings } = aws.open().store;
  for (const entry of ["ann\n1", "ann\n2"]) await listings.add("inbox", entry);
  const { cursor } = await listings.list("inbox", { prefix: "ann\n", limit: 1 });
  await expect(listings.list("inbox", { prefix: "bob\n", cursor, limit: 1 })).rejects.toMatchObject({ status: 400 });
});
