import { createRequire } from "node:module";
import { isAbsolute, join } from "node:path";
import { type InputOptions, type OutputOptions, type Plugin, type RolldownLog, rolldown } from "rolldown";
import { exactRegex } from "rolldown/filter";
import { bundleFailure, isMissingPackage } from "./bundle-errors.ts";
import { computedImports } from "./computed-imports.ts";
import { textExtensions } from "./file-kinds.ts";
import type { Location } from "./location.ts";
import { library, packageFolder, packageModule } from "./paths.ts";
import type { BuiltFile } from "./write-files.ts";

export interface BuildContext extends Location {
  /** Told of each file and folder that the build depends on, even when it then fails. */
  onInput?(path: string): void;
}

export interface BundleOptions extends Omit<InputOptions, "input" | "plugins" | "moduleTypes"> {
  /** The path of the first module, and its code if no file holds it. */
  entry: { file: string; code?: string };
  plugins?: Plugin[];
  output: OutputOptions;
}

const modulePaths = (from: string) => createRequire(join(from, "index.js")).resolve.paths("zod") ?? [];

/** Bundles so that a file anywhere on disk can import `toolround` and `zod`. The main file comes first, and none is written. */
export async function bundle(context: BuildContext, options: BundleOptions): Promise<BuiltFile[]> {
  const { entry, output, plugins = [], ...input } = options;
  const missing: RolldownLog[] = [];
  const build = await rolldown({
    cwd: context.root,
    input: entry.file,
    // Says of `shared/` alone what `sideEffects: false` would also say of a user's files in a checkout.
    treeshake: { moduleSideEffects: (id) => (id.startsWith(library) ? false : undefined) },
    ...input,
    moduleTypes: Object.fromEntries(textExtensions.map((extension) => [extension, "text"])),
    resolve: {
      modules: ["node_modules", ...new Set([context.root, context.cwd, packageFolder].flatMap(modulePaths))],
      ...input.resolve,
      alias: {
        toolround$: packageModule("shared/index"),
        "toolround/client": packageModule("shared/client/index"),
        "toolround/testing": packageModule("shared/testing/index"),
        "toolround/tools": join(packageFolder, "tools"),
        ...input.resolve?.alias,
      },
    },
    onLog: (_level, log) => void (isMissingPackage(log) && missing.push(log)),
    plugins: [
      ...plugins,
      ...(entry.code ? [moduleAt(entry.file, entry.code)] : []),
      computedImports,
      jsonWithoutMark,
      reportingInputs(context),
    ],
  });
  const built = await build
    .generate(output)
    .catch((failure) => Promise.reject(failure.errors ? bundleFailure(context, failure.errors) : failure))
    .finally(() => build.close());
  if (missing.length > 0) throw bundleFailure(context, missing);
  return built.output.map((file) => ({
    path: join(output.dir ?? "", file.fileName),
    contents: Buffer.from(file.type === "chunk" ? file.code : file.source),
  }));
}

/** Gives a path this code, whether or not a file lies there. */
export const moduleAt = (file: string, code: string): Plugin => ({
  name: "module-at",
  resolveId: { filter: { id: exactRegex(file) }, handler: () => file },
  load: { filter: { id: exactRegex(file) }, handler: () => code },
});

/** Editors on Windows may start a file with a byte order mark, which Rolldown skips in all but JSON. */
const jsonWithoutMark: Plugin = {
  name: "json-without-mark",
  transform: { filter: { id: /\.json$/, code: "\uFEFF" }, handler: (code) => ({ code: code.trimStart(), map: null }) },
};

const reportingInputs = ({ onInput }: BuildContext): Plugin => ({
  name: "reporting-inputs",
  buildEnd() {
    if (onInput) for (const id of this.getModuleIds()) if (isAbsolute(id)) onInput(id);
  },
});
