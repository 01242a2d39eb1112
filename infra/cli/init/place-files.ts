import { lstatSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { toText } from "../../../shared/util/bytes.ts";
import { own } from "../../../shared/util/json.ts";
import { configNames } from "../../build/location.ts";
import { extendManifest } from "./manifest.ts";

/** A new file must not take over from one of these. */
const otherNames: Record<string, string[]> = {
  "toolround.config.ts": configNames,
  "wrangler.toml": ["wrangler.json", "wrangler.jsonc"],
};

type Contents = string | Buffer;

/** The user's own copies of these files get what they lack, if anything. Any other is left as it is. */
const extenders: Record<string, (file: string, wanted: string) => Contents | undefined> = {
  "package.json": extendManifest,
  ".gitignore": extendLines,
};

interface Step {
  action: "created" | "extended" | "kept";
  path: string;
  contents?: Contents;
}

/** Puts the files in the folder, and says what became of each. If one of the user's cannot be read, nothing is written. */
export function placeFiles(folder: string, files: Map<string, string>): [action: string, path: string][] {
  const steps = [...files].map(([path, text]) => plan(folder, path, text));
  for (const { action, path, contents } of steps) {
    if (contents === undefined) continue;
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents, { flag: action === "created" ? "wx" : "w" });
  }
  return steps.map(({ action, path }) => [action, path]);
}

function plan(folder: string, path: string, wanted: string): Step {
  const isThere = (name: string) => lstatSync(join(folder, name), { throwIfNoEntry: false });
  const present = [path, ...(own(otherNames, path) ?? [])].find(isThere);
  if (!present) return { action: "created", path, contents: wanted };
  const contents = own(extenders, path)?.(join(folder, path), wanted);
  return { action: contents ? "extended" : "kept", path: present, contents };
}

function extendLines(file: string, wanted: string): Buffer | undefined {
  const bytes = readFileSync(file);
  const bare = (line: string) => line.trim().replace(/^\/|\/$/g, "");
  const present = new Set(toText(bytes).split("\n").map(bare));
  const lacking = wanted.split("\n").filter((line) => line && !present.has(bare(line)));
  return lacking.length > 0 ? Buffer.concat([bytes, Buffer.from(`\n${lacking.join("\n")}\n`)]) : undefined;
}
