import { type FSWatcher, statSync, watch } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { setTimeout } from "node:timers/promises";
import { isInside, packageFolder } from "./paths.ts";

export interface Watcher {
  /** Watches a file, or the scripts directly in a folder. It need not exist yet. */
  add(path: string): void;
  /** Handles changes for ever, one burst at a time, starting with any that came before. */
  run(): Promise<never>;
}

const settleMilliseconds = 50;
const script = /^[^.].*\.[cm]?[jt]sx?$/;

const isFixed = (path: string) =>
  path.split(sep).some((part) => part === "node_modules" || part === ".toolround") ||
  ["shared", "functions"].some((folder) => isInside(join(packageFolder, folder), path));

const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory();

const modifiedAt = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs;
const ownWrites = new Map<string, number | undefined>();

/** For an input that the build has just written itself, which is no reason to build again. */
export const noteOwnWrite = (path: string): void => void ownWrites.set(path, modifiedAt(path));

/** It watches the folders around files, because editors save by replacing files. */
export function watchInputs(onChange: () => Promise<void>): Watcher {
  const paths = new Set<string>();
  const watchers = new Map<string, FSWatcher>();
  let change = Promise.withResolvers<void>();

  function changed(path: string) {
    if (!paths.has(path) && !(paths.has(dirname(path)) && script.test(basename(path)))) return;
    if (ownWrites.has(path) && ownWrites.get(path) === modifiedAt(path)) return;
    // A folder that was replaced needs a new watcher, which the next build adds.
    watchers.get(path)?.close();
    watchers.delete(path);
    change.resolve();
  }

  return {
    add(path) {
      if (isFixed(path)) return;
      paths.add(path);
      for (const folder of [dirname(path), path]) {
        if (watchers.has(folder) || !isFolder(folder)) continue;
        watchers.set(
          folder,
          watch(folder, (_, name) => changed(join(folder, name ?? ""))),
        );
      }
    },
    async run() {
      for (;;) {
        await change.promise;
        await setTimeout(settleMilliseconds);
        change = Promise.withResolvers();
        await onChange();
      }
    },
  };
}
