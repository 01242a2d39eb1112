import { resolve } from "node:path";
import type { OutputFile } from "esbuild";
import type { Bundle } from "./bundle.ts";

/** The main file, and then all that it can come to import. esbuild also writes a file for each `import()` in dead code. */
export function reachableFiles({ files, metafile }: Bundle, root: string, main: string): OutputFile[] {
  const outputs = new Map(Object.entries(metafile.outputs).map(([path, output]) => [resolve(root, path), output]));
  const paths = new Set([main]);
  for (const path of paths)
    for (const imported of outputs.get(path)?.imports ?? []) paths.add(resolve(root, imported.path));
  const byPath = new Map(files.map((file) => [file.path, file]));
  return [...paths].flatMap((path) => [path, `${path}.map`]).flatMap((path) => byPath.get(path) ?? []);
}
