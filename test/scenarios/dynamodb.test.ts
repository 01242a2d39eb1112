import { afterAll } from "vitest";
import { startAws } from "../support/aws-services.ts";
import { describeApprovals } from "./approvals.ts";
import { describeRounds } from "./rounds.ts";
import { describeToolCalls } from "./tool-calls.ts";

const aws = await startAws({ record: false });
afterAll(aws.close);

async function emptyStore() {
  await aws.reset();
  return aws.open().store;
}

describeRounds("DynamoDB", emptyStore);
describeToolCalls("DynamoDB", emptyStore);
describeApprovals("DynamoDB", emptyStore);
