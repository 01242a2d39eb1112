import { dirname, resolve } from "node:path";
import type { Metafile, Plugin } from "esbuild";
import { isInside, packageModule } from "../paths.ts";

const sdk = /node_modules[\\/]@anthropic-ai[\\/]sdk[\\/]/;

/** What stands in for the parts of Anthropic's SDK that our provider never reaches. */
const standIns: Record<string, string> = {
  // We switch its tracing off.
  "@opentelemetry/api": "module.exports = {};",
  // Hundreds of subclasses of `APIError`, of which we read only the status and the body.
  "./core/error-classes.mjs": "module.exports = { ERROR_CODE_CLASSES: new Map() };",
  // We always give it a key.
  "./lib/credentials/credential-chain.mjs": "module.exports = {};",
  "./lib/credentials/token-cache.mjs": "module.exports = {};",
};

export const leanSdk: Plugin = {
  name: "lean-sdk",
  setup(build) {
    build.onResolve({ filter: /opentelemetry|error-classes|credentials/ }, ({ path, importer }) =>
      sdk.test(importer) && Object.hasOwn(standIns, path)
        ? { path: `${path}.cjs`, namespace: "lean-sdk", pluginData: standIns[path] }
        : undefined,
    );
    build.onLoad({ filter: /^/, namespace: "lean-sdk" }, ({ pluginData }) => ({ contents: pluginData }));
  },
};

/** Whether anything but our provider imports the SDK, and so needs all of it. */
export const othersUseSdk = ({ inputs }: Metafile, root: string): boolean =>
  Object.entries(inputs).some(
    ([file, { imports }]) =>
      !sdk.test(file) &&
      !isInside(dirname(packageModule("shared/index")), resolve(root, file)) &&
      imports.some(({ path }) => sdk.test(path)),
  );
