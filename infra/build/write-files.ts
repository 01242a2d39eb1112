import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { OutputFile } from "esbuild";

export type BuiltFile = Pick<OutputFile, "path" | "contents">;

const hashedAsset = /-[A-Z2-7]{8}\.(bin|wasm|m?js)(\.map)?$/;

/** Writes a bundle's files, and removes the assets of earlier builds, which a platform would upload too. */
export async function writeFiles(folder: string, files: BuiltFile[]): Promise<void> {
  await mkdir(folder, { recursive: true });
  await Promise.all(files.map(({ path, contents }) => writeFile(path, contents)));
  const present = (await readdir(folder)).map((name) => join(folder, name));
  const stale = present.filter((path) => hashedAsset.test(path) && !files.some((file) => file.path === path));
  await Promise.all(stale.map((path) => rm(path)));
}
