import { memoryStore } from "toolround/testing";
import { describeApprovals } from "./approvals.ts";

describeApprovals("memory", () => memoryStore());
