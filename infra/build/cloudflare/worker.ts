import { existsSync } from "node:fs";
import { builtinModules } from "node:module";
import { join } from "node:path";
import type { Plugin } from "rolldown";
import { type AppOptions, writeApp } from "../app-module.ts";
import { BuildError } from "../build-error.ts";
import { type BundleOptions, bundle } from "../bundle.ts";
import { deployable } from "../deployable.ts";
import { failedBuildProblem } from "../failed-build.ts";
import { withLeanSdks } from "../lean-sdks.ts";
import { entryName, packageModule, resolvePath } from "../paths.ts";
import type { Project } from "../project.ts";
import type { BuiltFile } from "../write-files.ts";
import { binaryModules } from "./binary-modules.ts";
import { withoutUnreachable } from "./unreachable.ts";

/** Where, in a build's folder, the Worker's main module goes. The files that it imports lie beside it. */
export const workerFile = (folder: string): string => join(folder, "worker", "index.js");

/** A static import of a built-in would be hoisted and evaluated at start-up, and `require` does not exist on Workers. */
const lazyBuiltIns: Plugin = {
  name: "lazy-built-ins",
  resolveId: {
    filter: { id: new RegExp(`^(node:.+|${builtinModules.join("|")})$`) },
    handler: (name) => ({ id: `\0built-in:${name.replace(/^node:/, "")}`, moduleSideEffects: false }),
  },
  load: {
    filter: { id: /^\0built-in:/ },
    handler: (id) => `module.exports = process.getBuiltinModule(${JSON.stringify(id.replace(/^.*?:/, "node:"))});`,
  },
};

const usualEntry = `import app from "toolround/app";
import { createWorker } from "toolround/cloudflare";
const { worker, Conversation, UserValues } = createWorker(app);
export default worker;
export { Conversation, UserValues };`;

function entryOf({ settings, root, onInput }: Project, folder: string): BundleOptions["entry"] {
  if (!settings.entry) return { file: join(folder, entryName), code: usualEntry };
  const file = resolvePath(root, settings.entry.file);
  onInput?.(file);
  if (existsSync(file)) return { file };
  throw new BuildError(`entry.file: ${settings.entry.file} does not exist.`);
}

/** Bundles the project as a Worker that needs no further bundling. The files are returned, the main one first, and not written. */
export async function bundleWorker(project: Project, folder: string, options: AppOptions): Promise<BuiltFile[]> {
  const app = await writeApp(project, folder, options);
  return withLeanSdks((leanSdks) =>
    bundle(project, {
      entry: entryOf(project, folder),
      platform: "browser",
      resolve: {
        alias: { "toolround/app": app.file, "toolround/cloudflare": packageModule("functions/cloudflare") },
        conditionNames: ["workerd", "worker", "browser", "module"],
      },
      external: /^cloudflare:/,
      makeAbsoluteExternalsRelative: false,
      plugins: [...withoutUnreachable(project.settings), ...app.plugins, lazyBuiltIns, binaryModules, ...leanSdks],
      ...deployable(workerFile(folder), options),
    }),
  );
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
