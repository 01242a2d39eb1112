import { describe } from "vitest";
import { testDeciding } from "./approvals-deciding.ts";
import { testDelivery } from "./approvals-delivery.ts";
import { openShop } from "./approvals-fixtures.ts";
import { testPolicy } from "./approvals-policy.ts";
import { testQuestions } from "./approvals-questions.ts";
import { testRunning } from "./approvals-running.ts";
import { testUnknownOutcomes } from "./approvals-unknown.ts";
import { testWaiting } from "./approvals-waiting.ts";

/** `openStore` gives an empty store each time. */
export function describeApprovals(name, openStore) {
  const start = async (options = {}) => openShop({ ...options, store: await openStore() });

  describe(`approvals on ${name}`, () => {
    describe("policy", () => testPolicy(start));
    describe("deciding", () => testDeciding(start));
    describe("links and their delivery", () => testDelivery(start));
    describe("during the wait", () => testWaiting(start));
    describe("on approval", () => testRunning(start));
    describe("unknown outcomes", () => testUnknownOutcomes(start));
    describe("questions", () => testQuestions(start));
  });
}
