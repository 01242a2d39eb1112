import { afterAll } from "vitest";
import { startAws } from "../../../support/aws-services.ts";
import { describeStore } from "../contract.ts";

const aws = await startAws({ record: false });
afterAll(aws.close);

describeStore("DynamoDB", aws.open);
