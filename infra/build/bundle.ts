import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import * as esbuild from "esbuild";
import { BuildError, summarize } from "./build-error.ts";
import type { Location } from "./location.ts";
import { isInside, packageFolder, packageModule, shownFrom } from "./paths.ts";

export interface BuildContext extends Location {
  /** Told of each file and folder that the build depends on, even when it then fails. */
  onInput?(path: string): void;
}

export interface Bundle {
  /** Not yet written. */
  files: esbuild.OutputFile[];
  metafile: esbuild.Metafile;
}

/** For a generated entry. As `.mjs` it imports CommonJS the way that Node, and so the generated app, does. */
export const entryName = "toolround-entry.mjs";

const modulePaths = (from: string) => createRequire(join(from, "index.js")).resolve.paths("zod") ?? [];

/** Says of `shared/` alone what `sideEffects: false` would also say of a user's files in a checkout. */
const pureLibrary: esbuild.Plugin = {
  name: "pure-library",
  setup(build) {
    build.onResolve({ filter: /^\..*\.[jt]s$/ }, ({ resolveDir, path }) => {
      const file = join(resolveDir, path);
      return isInside(join(packageFolder, "shared"), file) && existsSync(file)
        ? { path: file, sideEffects: false }
        : undefined;
    });
  },
};

/** Runs esbuild so that a file anywhere on disk can import `toolround` and `zod`. */
export async function bundle(context: BuildContext, options: esbuild.BuildOptions): Promise<Bundle> {
  const seen = (path: string) => context.onInput?.(resolve(context.root, path));
  try {
    const { outputFiles, metafile } = await esbuild.build({
      absWorkingDir: context.root,
      bundle: true,
      format: "esm",
      logLevel: "silent",
      nodePaths: [context.root, context.cwd, packageFolder].flatMap(modulePaths),

      ...options,
      loader: { ".txt": "text", ".md": "text", ".html": "text", ".sql": "text", ...options.loader },
      alias: {
        toolround: packageModule("shared/index"),
        "toolround/client": packageModule("shared/client/index"),
        "toolround/testing": packageModule("shared/testing/index"),
        "toolround/tools": join(packageFolder, "tools"),
        ...options.alias,
      },
      plugins: [...(options.plugins ?? []), pureLibrary],
      metafile: true,
      write: false,
    });
    Object.keys(metafile.inputs).forEach(seen);
    return { files: outputFiles, metafile };
  } catch (failure) {
    const { errors } = failure as Partial<esbuild.BuildFailure>;
    if (!errors) throw failure;
    for (const { location, text } of errors) {
      if (location) seen(location.file);
      // The cure for a missing file is a new one in the folder where it was sought.
      const missing = text.match(/^Could not resolve "(\..*)"/)?.[1];
      if (location && missing) seen(join(location.file, "..", missing, ".."));
    }
    throw new BuildError(summarize(errors.map((error) => describe(context, error))));
  }
}

function describe({ root }: BuildContext, { text, location }: esbuild.Message): string {
  if (!location || location.file === entryName) return text.replace(/^Could not resolve .*/, "$&. Is it installed?");
  const file = shownFrom(root, resolve(root, location.file));
  if (location.lineText.includes("\0")) return `${file} is saved as UTF-16. Save it as UTF-8.`;
  return `${file}:${location.line}:${location.column + 1}: ${text}`;
}
