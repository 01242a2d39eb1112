import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { OutputFile } from "esbuild";

/** Makes the folder hold a bundle's files and no others, which a platform would upload too. */
export async function writeFiles(folder: string, files: Pick<OutputFile, "path" | "contents">[]): Promise<void> {
  await mkdir(folder, { recursive: true });
  await Promise.all(files.map(({ path, contents }) => writeFile(path, contents)));
  const present = (await readdir(folder)).map((name) => join(folder, name));
  const stale = present.filter((path) => !files.some((file) => file.path === path));
  await Promise.all(stale.map((path) => rm(path, { recursive: true })));
}
