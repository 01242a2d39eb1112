import { type FSWatcher, statSync, watch } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { isInside, packageFolder } from "./paths.ts";

export interface Watcher {
  /** Watches a file, or the scripts directly in a folder. It need not exist yet. */
  add(path: string): void;
}

const settleMilliseconds = 50;
const script = /^[^.].*\.[cm]?[jt]sx?$/;

const isFixed = (path: string) =>
  path.split(sep).some((part) => part === "node_modules" || part === ".toolround") ||
  ["shared", "functions"].some((folder) => isInside(join(packageFolder, folder), path));

const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory();

/** Calls back when a burst of changes has ended. It watches folders, because editors save by replacing files. */
export function watchInputs(onChange: () => void): Watcher {
  const paths = new Set<string>();
  const watchers = new Map<string, FSWatcher>();
  let timer: NodeJS.Timeout | undefined;

  function changed(path: string) {
    if (!paths.has(path) && !(paths.has(dirname(path)) && script.test(basename(path)))) return;
    // A folder that was replaced needs a new watcher, which the next build adds.
    watchers.get(path)?.close();
    watchers.delete(path);
    clearTimeout(timer);
    timer = setTimeout(onChange, settleMilliseconds);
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
  };
}
