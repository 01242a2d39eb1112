import { basename, dirname, extname } from "node:path";
import type { AppOptions } from "./app-module.ts";
import type { BundleOptions } from "./bundle.ts";

/**
 * How an app is written for either platform. What every start needs is one part, and what is imported lazily gets a part
 * of its own, which a cold start does not even parse.
 */
export function deployable(main: string, { local }: AppOptions): Omit<BundleOptions, "entry"> {
  let parts = 0;
  return {
    transform: {
      target: "es2024",
      define: { "process.env.NODE_ENV": JSON.stringify(local ? "development" : "production") },
    },
    experimental: { onDemandWrapping: true },
    output: {
      dir: dirname(main),
      entryFileNames: basename(main),
      // Numbers, since hashes do not compress and each name stands in every part that imports it.
      chunkFileNames: () => `part-${++parts}${extname(main)}`,
      codeSplitting: { groups: [{ name: "start", tags: ["$initial"] }] },
      // Otherwise a module that two tools share would run before those that one of them imports first.
      strictExecutionOrder: true,
      charset: "ascii",
      minify: !local,
      sourcemap: true,
      comments: { annotation: false },
    },
  };
}
