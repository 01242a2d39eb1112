import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type BuildContext, entryName } from "./bundle.ts";
import { bundleForNode } from "./node-bundle.ts";

export interface Importable {
  /** The file that the specifier led to. */
  file: string;
  import(): Promise<Record<string, unknown>>;
}

/** Makes a user's modules importable one by one, whatever their syntax and wherever they lie. */
export async function compile(context: BuildContext, specifiers: string[]): Promise<Importable[]> {
  if (specifiers.length === 0) return [];
  const contents = `export default [${specifiers.map((specifier) => `() => import(${JSON.stringify(specifier)})`).join(",\n")}]`;
  const { files, metafile } = await bundleForNode(context, {
    stdin: { contents, resolveDir: context.root, sourcefile: entryName },
  });
  const resolved = new Map(metafile.inputs[entryName]?.imports.map(({ original, path }) => [original, path]));
  const folder = await mkdtemp(join(tmpdir(), "toolround-"));
  try {
    const path = join(folder, "project.mjs");
    await writeFile(path, files[0]?.contents ?? "");
    const importers: Importable["import"][] = (await import(pathToFileURL(path).href)).default;
    return importers.map((importer, i) => {
      const specifier = specifiers[i] ?? "";
      return { file: resolve(context.root, resolved.get(specifier) ?? specifier), import: importer };
    });
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** Keeps what a user's module prints on import out of standard output, which may be JSON for another program. */
export async function printingToStderr<Result>(work: () => Promise<Result>): Promise<Result> {
  const { write } = process.stdout;
  process.stdout.write = process.stderr.write.bind(process.stderr);
  try {
    return await work();
  } finally {
    process.stdout.write = write;
  }
}
