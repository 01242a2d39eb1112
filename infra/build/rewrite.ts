import { readFileSync } from "node:fs";
import type { Plugin } from "esbuild";

/** Changes a module's source before it is bundled. It keeps each line in its place, for stack traces. */
export type Rewrite = (code: string, path: string) => string;

export const rewriting = (rewrites: Rewrite[]): Plugin => ({
  name: "rewriting",
  setup(build) {
    build.onLoad({ filter: /\.([cm]?[jt]s|[jt]sx)$/, namespace: "file" }, ({ path }) => {
      const original = readFileSync(path, "utf8");
      const contents = rewrites.reduce((code, rewrite) => rewrite(code, path), original);
      return contents === original ? undefined : { contents, loader: "default" };
    });
  },
});

/** The two mean the same, but the first keeps all of zod in the bundle, with its messages in every language. */
export const narrowZodImport: Rewrite = (code) =>
  code.replace(/^(\uFEFF?import) \{ ?z ?\}(?= from ["']zod(\/v4|\/mini)?["'])/m, "$1 * as z");
