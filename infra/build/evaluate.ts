import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { isAbsolute, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Plugin } from "rolldown";
import type { BuildContext } from "./bundle.ts";
import { bundleForNode } from "./node-bundle.ts";
import { entryName } from "./paths.ts";

export interface Importable {
  /** The file that the specifier led to. */
  file: string;
  import(): Promise<Record<string, unknown>>;
}

/** Makes a user's modules importable one by one, whatever their syntax and wherever they lie. */
export async function compile(context: BuildContext, specifiers: string[]): Promise<Importable[]> {
  if (specifiers.length === 0) return [];
  const file = join(context.root, entryName);
  const code = `export default [${specifiers.map((specifier) => `() => import(${JSON.stringify(specifier)})`).join(",\n")}]`;
  const resolved = new Map<string, string | undefined>();
  const resolving: Plugin = {
    name: "resolving",
    async buildEnd() {
      for (const name of specifiers.filter((specifier) => !isAbsolute(specifier)))
        resolved.set(name, (await this.resolve(name, file, { kind: "dynamic-import" }))?.id);
    },
  };
  const files = await bundleForNode(context, {
    entry: { file, code },
    plugins: [resolving],
    output: { codeSplitting: false },
  });
  const folder = await mkdtemp(join(tmpdir(), "toolround-"));
  try {
    const path = join(folder, "project.mjs");
    await writeFile(path, files[0]?.contents ?? "");
    const importers: Importable["import"][] = (await import(pathToFileURL(path).href)).default;
    return importers.map((importer, i) => {
      const specifier = specifiers[i] ?? "";
      return { file: resolved.get(specifier) ?? specifier, import: importer };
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
