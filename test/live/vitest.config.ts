import { defineConfig } from "vitest/config";

// Apart from the main config, whose dummy AWS credentials would hide real ones.
export default defineConfig({ test: { include: ["test/live/*.live.ts"], testTimeout: 300_000 } });
