import { readFile } from "node:fs/promises";
import type { Plugin } from "rolldown";
import { absentModule } from "./absent-module.ts";
import { type BuildContext, type BundleOptions, bundle } from "./bundle.ts";
import { binaryFile } from "./file-kinds.ts";
import type { BuiltFile } from "./write-files.ts";

/** CommonJS packages expect these. */
const postBanner = "Object.assign(globalThis, { __dirname: import.meta.dirname, __filename: import.meta.filename });";

/** Gives imports of `.wasm` and `.bin` the shape that they have on Workers. */
const binaryImports: Plugin = {
  name: "binary-imports",
  load: {
    filter: { id: binaryFile },
    async handler(path) {
      const bytes = `new Uint8Array(Buffer.from("${await readFile(path, "base64")}", "base64"))`;
      const value = path.endsWith(".bin") ? `${bytes}.buffer` : `new WebAssembly.Module(${bytes})`;
      return { code: `export default ${value}`, moduleType: "js" };
    },
  },
};

const cloudflareImports: Plugin = {
  name: "cloudflare-imports",
  resolveId: { filter: { id: /^cloudflare:/ }, handler: (name) => `\0${name}` },
  load: {
    filter: { id: /^\0cloudflare:/ },
    handler: (id) => absentModule(`of ${id.slice(1)} exists only on Cloudflare.`),
  },
};

/** Bundles a project's code to run on Node: in the build itself, in local commands and on Lambda. */
export const bundleForNode = (context: BuildContext, options: BundleOptions): Promise<BuiltFile[]> =>
  bundle(context, {
    ...options,
    platform: "node",
    resolve: { mainFields: ["module", "main"] },
    transform: { ...options.transform, target: "node22" },
    plugins: [...(options.plugins ?? []), binaryImports, cloudflareImports],
    output: { ...options.output, postBanner },
  });
