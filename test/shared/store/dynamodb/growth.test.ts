import { afterAll, expect, test } from "vitest";
import { call, createTestApp } from "../../../../shared/testing/index.ts";
import { startAws } from "../../../support/aws-services.ts";

const aws = await startAws({ record: false });
afterAll(aws.close);

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

test("1,000 rounds and a 2 MB result grow the storage linearly, and no item comes near 400 KB", async () => {
  let rounds = 0;
  const execute = () => (rounds === 1 ? "€".repeat(700_000) : "A short result.");
  const app = createTestApp({
    store: aws.open().store,
    config: { limits: { roundsPerTurn: 500 } },
    tools: { step: { description: "Takes a step.", parameters: {}, execute } },
    model: () => (++rounds % 250 === 0 ? "Done." : call("step")),
  });

  const totals = [];
  for (let turn = 0; turn < 4; turn++) {
    expect(await app.send("Go on.")).toMatchObject({ status: "idle", text: "Done." });
    const sizes = (await aws.items()).map((item) => Buffer.byteLength(JSON.stringify(item)));
    expect(Math.max(...sizes)).toBeLessThan(200_000);
    totals.push(sum(sizes) + sum((await aws.objects()).map(({ size }) => size)));
  }
  expect(rounds).toBe(1000);
  expect(totals[0]).toBeGreaterThan(2_000_000);
  expect(totals[0]).toBeLessThan(3_500_000);
  expect((totals[3] - totals[2]) / (totals[1] - totals[0])).toBeLessThan(1.05);
}, 400_000);
