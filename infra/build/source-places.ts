import { SourceMap } from "node:module";
import { basename, dirname, resolve } from "node:path";
import { toText } from "../../shared/util/bytes.ts";
import type { BuiltFile } from "./write-files.ts";

const placeInBundle = /file:\/\/[^\s"]*\/((?:part-\d+|index)\.m?js):(\d+):(\d+)/g;

/** Gives a function that rewrites the stack traces in a bundle's log, so that they name the source files and their lines. */
export function withSourcePlaces(files: BuiltFile[]): (log: string) => string {
  const read = new Map<BuiltFile, SourceMap>();
  return (log) =>
    log.replace(placeInBundle, (place, name: string, line: string, column: string) => {
      const file = files.find(({ path }) => basename(path) === `${name}.map`);
      if (!file) return place;
      const map = read.get(file) ?? new SourceMap(JSON.parse(toText(file.contents)));
      read.set(file, map);
      const origin = map.findOrigin(Number(line), Number(column));
      if (!("fileName" in origin)) return place;
      // Forward slashes, since most lines are JSON.
      const source = resolve(dirname(file.path), origin.fileName).replaceAll("\\", "/");
      return `${source}:${origin.lineNumber}:${origin.columnNumber}`;
    });
}
