import { memoryDisk, memoryStore } from "../../../shared/store/memory.ts";
import { describeStore } from "./contract.ts";

describeStore("memory", () => ({ store: memoryStore(), disk: memoryDisk() }));
