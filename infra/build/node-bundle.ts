import { readFile } from "node:fs/promises";
import type { BuildOptions, Plugin } from "esbuild";
import { type BuildContext, type Bundle, bundle } from "./bundle.ts";

/** CommonJS packages expect these. */
const banner = `import { createRequire as __createRequire } from "node:module";
const require = __createRequire(import.meta.url);
Object.assign(globalThis, { __dirname: import.meta.dirname, __filename: import.meta.filename });`;

/** Gives imports of `.wasm`, `.bin` and `cloudflare:*` the shape that they have on Workers. */
const workersImports: Plugin = {
  name: "workers-imports",
  setup(build) {
    build.onLoad({ filter: /\.(wasm|bin)$/ }, async ({ path }) => {
      const bytes = `new Uint8Array(Buffer.from("${await readFile(path, "base64")}", "base64"))`;
      return {
        contents: `export default ${path.endsWith(".bin") ? `${bytes}.buffer` : `new WebAssembly.Module(${bytes})`}`,
      };
    });
    build.onResolve({ filter: /^cloudflare:/ }, ({ path }) => ({ path, namespace: "absent" }));
    // Any name can be imported and extended, but not called. esbuild keeps the prototype of CommonJS exports.
    build.onLoad({ filter: /^/, namespace: "absent" }, ({ path }) => ({
      contents: `const absent = (name) => function () { throw new Error(name + " of ${path} exists only on Cloudflare.") };
        module.exports = Object.create(new Proxy({}, {
          get: (_, name) => (name === "then" || name === "__esModule" ? undefined : absent(String(name))),
        }));`,
    }));
  },
};

/** Bundles a project's code to run on Node: in the build itself, in local commands and on Lambda. */
export const bundleForNode = (context: BuildContext, options: BuildOptions): Promise<Bundle> =>
  bundle(context, {
    platform: "node",
    target: "node22",
    mainFields: ["module", "main"],
    banner: { js: banner },
    ...options,
    plugins: [...(options.plugins ?? []), workersImports],
  });
