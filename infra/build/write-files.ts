import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import pMap from "p-map";

export interface BuiltFile {
  path: string;
  contents: Uint8Array;
}

const part = /^part-\w+\.(bin|wasm|m?js)(\.map)?$/;

/** Writes a bundle's files, and removes the parts of earlier builds, which a platform would upload too. */
export async function writeFiles(folder: string, files: BuiltFile[]): Promise<void> {
  await mkdir(folder, { recursive: true });
  await pMap(files, ({ path, contents }) => writeFile(path, contents), { concurrency: 16 });
  const written = new Set(files.map(({ path }) => path));
  const parts = (await readdir(folder)).filter((name) => part.test(name)).map((name) => join(folder, name));
  await Promise.all(parts.filter((path) => !written.has(path)).map((path) => rm(path)));
}
