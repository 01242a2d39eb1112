import { createHash } from "node:crypto";
import { globSync, readFileSync, writeFileSync } from "node:fs";
import { findPackageJSON } from "node:module";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { deserialize, serialize } from "node:v8";
import { messageOf } from "../../../shared/util/errors.ts";
import { BuildError } from "../build-error.ts";

/** What a wrangler config asks of Miniflare. Loading wrangler is a quarter of a start, so the folder keeps its last answer. */
export async function wranglerOptions(path: string, folder: string): ReturnType<typeof askWrangler> {
  const file = join(folder, "wrangler-options");
  const key = inputsOf(path);
  const kept = unlessThrown(() => deserialize(readFileSync(file)));
  if (kept?.key === key) return kept.options;
  const options = await askWrangler(path);
  // Some bindings are functions or symbols, which cannot be kept.
  const bytes = unlessThrown(() => serialize({ key, options }));
  if (bytes && isDeepStrictEqual(deserialize(bytes).options, options)) writeFileSync(file, bytes, { mode: 0o600 });
  return options;
}

function inputsOf(path: string): string {
  const variables = Object.entries(process.env).filter(([name]) => /^(CLOUDFLARE|WRANGLER)_/.test(name));
  // Wrangler adds the variables of these files to its answer.
  const secrets = globSync([".dev.vars*", ".env*"], { cwd: dirname(path) }).map((name) => join(dirname(path), name));
  const files = [path, findPackageJSON("wrangler", import.meta.url) ?? "", ...secrets];
  const texts = files.map((file) => unlessThrown(() => readFileSync(file, "utf8")));
  return createHash("sha256")
    .update(JSON.stringify([path, texts, variables]))
    .digest("hex");
}

function unlessThrown<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

async function askWrangler(path: string) {
  const { unstable_getMiniflareWorkerOptions, unstable_readConfig } = await import("wrangler");
  try {
    const env = process.env.CLOUDFLARE_ENV;
    const config = unstable_readConfig({ config: path, env }, { hideWarnings: true });
    return { name: config.name, ...unstable_getMiniflareWorkerOptions(config, env) };
  } catch (error) {
    throw new BuildError(`${path}: ${messageOf(error)}`);
  }
}
