import { build } from "esbuild";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";

/** Runs a Worker's source in workerd, with the bindings that Toolround needs. */
export async function startWorker(entry, bindings = {}) {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    format: "esm",
    conditions: ["workerd"],
    write: false,
    external: ["cloudflare:*", "node:*"],
  });
  const miniflare = new Miniflare(
    convertV4MiniflareOptions({
      cf: false,
      modules: true,
      script: outputFiles[0].text,
      compatibilityDate: "2026-12-08",
      compatibilityFlags: ["nodejs_compat"],
      bindings,
      kvNamespaces: ["STORE"],
      r2Buckets: ["DISK"],
      durableObjects: {
        CONVERSATIONS: { className: "Conversation", useSQLite: true },
        USER_VALUES: { className: "UserValues", useSQLite: true },
      },
    }),
  );
  return { url: await miniflare.ready, stop: () => miniflare.dispose() };
}
