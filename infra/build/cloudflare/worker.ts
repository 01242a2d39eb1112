import { existsSync } from "node:fs";
import { builtinModules } from "node:module";
import { dirname, join } from "node:path";
import type { BuildOptions, Plugin } from "esbuild";
import { type AppOptions, writeApp } from "../app-module.ts";
import { BuildError } from "../build-error.ts";
import { bundle } from "../bundle.ts";
import { failedBuildProblem } from "../failed-build.ts";
import { packageModule, resolvePath } from "../paths.ts";
import type { Project } from "../project.ts";
import { reachableFiles } from "../reachable.ts";
import type { BuiltFile } from "../write-files.ts";
import { leanSdk, othersUseSdk } from "./lean-sdk.ts";
import { withoutUnreachable } from "./unreachable.ts";

/** Where, in a build's folder, the Worker's main module goes. The files that it imports lie beside it. */
export const workerFile = (folder: string): string => join(folder, "worker", "index.js");

/** A static import of a built-in would be hoisted and evaluated at start-up, and `require` does not exist on Workers. */
const lazyBuiltIns: Plugin = {
  name: "lazy-built-ins",
  setup(build) {
    build.onResolve({ filter: new RegExp(`^(node:.+|${builtinModules.join("|")})$`) }, ({ path }) => ({
      path: path.replace(/^(node:)?/, "node:"),
      namespace: "built-in",
      sideEffects: false,
    }));
    build.onLoad({ filter: /^/, namespace: "built-in" }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule(${JSON.stringify(path)});`,
    }));
  },
};

const usualEntry = `import app from "toolround/app";
import { createWorker } from "toolround/cloudflare";
const { worker, Conversation, UserValues } = createWorker(app);
export default worker;
export { Conversation, UserValues };`;

function entryOf({ settings, root, onInput }: Project, folder: string): BuildOptions {
  if (!settings.entry) return { stdin: { contents: usualEntry, resolveDir: folder, sourcefile: "worker.js" } };
  const file = resolvePath(root, settings.entry.file);
  onInput?.(file);
  if (existsSync(file)) return { entryPoints: [file] };
  throw new BuildError(`entry.file: ${settings.entry.file} does not exist.`);
}

/** Bundles the project as a Worker that needs no further bundling. The files are returned, the main one first, and not written. */
export async function bundleWorker(project: Project, folder: string, options: AppOptions): Promise<BuiltFile[]> {
  const app = await writeApp(project, folder, options);
  const bundleWith = (...plugins: Plugin[]) =>
    bundle(project, {
      ...entryOf(project, folder),
      alias: { "toolround/app": app.file, "toolround/cloudflare": packageModule("functions/cloudflare") },
      outdir: dirname(workerFile(folder)),
      entryNames: "index",
      // What is imported lazily gets a file of its own, which a cold start does not even parse.
      splitting: true,
      chunkNames: "part-[hash]",
      target: "es2024",
      conditions: ["workerd", "worker", "browser", "module"],
      external: ["cloudflare:*"],
      define: { "process.env.NODE_ENV": JSON.stringify(options.local ? "development" : "production") },
      loader: { ".wasm": "copy", ".bin": "copy" },
      minify: !options.local,
      sourcemap: !options.local,
      plugins: [withoutUnreachable(project.settings), ...app.plugins, lazyBuiltIns, ...plugins],
    });
  const lean = await bundleWith(leanSdk);
  const bundled = othersUseSdk(lean.metafile, project.root) ? await bundleWith() : lean;
  return reachableFiles(bundled, project.root, workerFile(folder));
}

/** Stands in for a local Worker whose build failed, so that requests fail at once and no wake-up is lost. */
export function brokenWorker(folder: string): BuiltFile[] {
  const code = `const headers = { "content-type": "application/problem+json" };
export default { fetch: () => Response.json(${failedBuildProblem}, { status: 503, headers }) };
export class Conversation {
  constructor(state) { this.state = state; }
  alarm() { return this.state.storage.setAlarm(Date.now() + 2000); }
}
export class UserValues {}`;
  return [{ path: workerFile(folder), contents: Buffer.from(code) }];
}
