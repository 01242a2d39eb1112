import { join } from "node:path";
import type { OutputFile } from "esbuild";
import { type AppOptions, writeApp } from "../build/app-module.ts";
import { BuildError } from "../build/build-error.ts";
import { bundleForNode } from "../build/node-bundle.ts";
import { packageModule } from "../build/paths.ts";
import type { Project } from "../build/project.ts";

/** Where, in a build's folder, the functions' main module goes. The files that it imports lie beside it. */
export const lambdaFile = (folder: string): string => join(folder, "lambda", "index.mjs");

/**
 * Bundles the project for Lambda. The files are returned, not written. What is imported lazily gets a file of its own,
 * which a cold start does not even parse.
 */
export async function bundleLambda(project: Project, folder: string, options: AppOptions): Promise<OutputFile[]> {
  // A mounted app would otherwise deploy without its host's sign-in.
  if (project.settings.entry) throw new BuildError("`entry` is for Cloudflare Workers. Remove it to build for AWS.");
  const app = await writeApp(project, folder, options);
  const contents = `import { createLambda } from ${JSON.stringify(packageModule("functions/lambda"))};
export const { http, queue, sweep } = await createLambda(async () => (await import(${JSON.stringify(app.file)})).default);`;
  const { files } = await bundleForNode(project, {
    stdin: { contents, resolveDir: folder, sourcefile: "index.js" },
    outdir: join(folder, "lambda"),
    entryNames: "index",
    outExtension: { ".js": ".mjs" },
    splitting: true,
    define: { "process.env.NODE_ENV": JSON.stringify(options.local ? "development" : "production") },
    minify: !options.local,
    plugins: app.plugins,
  });
  return files;
}
