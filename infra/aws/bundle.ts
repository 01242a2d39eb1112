import { join } from "node:path";
import { type AppOptions, writeApp } from "../build/app-module.ts";
import { BuildError } from "../build/build-error.ts";
import { deployable } from "../build/deployable.ts";
import { withLeanSdks } from "../build/lean-sdks.ts";
import { bundleForNode } from "../build/node-bundle.ts";
import { entryName, packageModule } from "../build/paths.ts";
import type { Project } from "../build/project.ts";
import type { BuiltFile } from "../build/write-files.ts";

/** Where, in a build's folder, the functions' main module goes. The files that it imports lie beside it. */
export const lambdaFile = (folder: string): string => join(folder, "lambda", "index.mjs");

/** Bundles the project for Lambda. The files are returned, not written. */
export async function bundleLambda(project: Project, folder: string, options: AppOptions): Promise<BuiltFile[]> {
  // A mounted app would otherwise deploy without its host's sign-in.
  if (project.settings.entry) throw new BuildError("`entry` is for Cloudflare Workers. Remove it to build for AWS.");
  const app = await writeApp(project, folder, options);
  const code = `import { createLambda } from ${JSON.stringify(packageModule("functions/lambda"))};
export const { http, queue, sweep } = await createLambda(async () => (await import(${JSON.stringify(app.file)})).default);`;
  return withLeanSdks((leanSdks) =>
    bundleForNode(project, {
      entry: { file: join(folder, entryName), code },
      plugins: [...app.plugins, ...leanSdks],
      ...deployable(lambdaFile(folder), options),
    }),
  );
}
