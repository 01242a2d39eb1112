import { defineTool, variable } from "toolround";
import { onWorkers } from "./lib/platform.ts";

export default defineTool({
  description:
    "Report the runtime, platform and region that this assistant runs on, and its OS, CPU, memory and disk space.",
  examples: ["Which system are you running on?", "How much memory does the server have?", "Which region is this?"],
  parameters: {},
  idempotent: true,
  async execute(_, { platform, env }) {
    // Workers answer `node:os` with made-up figures.
    if (onWorkers()) return { runtime: "workerd", platform, notExposed: ["region", "os", "cpu", "memory", "disk"] };

    const [os, { statfs }] = await Promise.all([import("node:os"), import("node:fs/promises")]);
    const { bsize, blocks, bavail } = await statfs(os.tmpdir());
    const lambdaMegabytes = Number(variable(env, "AWS_LAMBDA_FUNCTION_MEMORY_SIZE"));
    return {
      runtime: `Node.js ${process.versions.node}`,
      platform,
      region: platform === "aws" ? variable(env, "AWS_REGION") : undefined,
      os: { name: os.type(), release: os.release() },
      cpu: { architecture: os.arch(), cores: os.availableParallelism(), model: os.cpus()[0]?.model },
      memory: { totalBytes: lambdaMegabytes * 2 ** 20 || os.totalmem(), processBytes: process.memoryUsage.rss() },
      disk: { totalBytes: bsize * blocks, freeBytes: bsize * bavail },
    };
  },
});
