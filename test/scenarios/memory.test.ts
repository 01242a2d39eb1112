import { memoryStore } from "toolround/testing";
import { describeRounds } from "./rounds.ts";
import { describeToolCalls } from "./tool-calls.ts";

describeRounds("memory", () => memoryStore());
describeToolCalls("memory", () => memoryStore());
