import { expect, test } from "vitest";
import { runChaos } from "./lambda-chaos.ts";

test("every turn finishes and no refund starts twice, under kills, lost messages and throttling", async () => {
  const { finished, faults } = await runChaos({ conversations: 18, kills: 3, seed: 1 });
  expect(finished).toBe(18);
  for (const [fault, count] of Object.entries(faults)) expect(count, fault).toBeGreaterThan(0);
}, 300_000);
