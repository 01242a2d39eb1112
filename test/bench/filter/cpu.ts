import { build } from "esbuild";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { listedCatalog } from "../../../infra/search-index/listed-catalog.ts";

/** Milliseconds in workerd, timed from outside because a Worker's own clock stands still while it computes. */
export async function measureCpu({ tools, requests }) {
  const { app } = await listedCatalog(tools);
  const contents = `import index from "./index.bin"; import { workerOver } from "./cpu-worker.ts";
    export default workerOver(${JSON.stringify(app.tools)}, index);`;
  const stdin = { contents, resolveDir: import.meta.dirname };
  const { outputFiles } = await build({
    stdin,
    bundle: true,
    format: "esm",
    write: false,
    external: ["./index.bin", "node:*"],
  });
  const modules = [
    { type: "ESModule", path: "worker.js", contents: outputFiles[0].text },
    { type: "Data", path: "index.bin", contents: await app.index() },
  ];
  const options = { modules, compatibilityDate: "2026-01-01", compatibilityFlags: ["nodejs_compat"], cf: false };
  const workerd = new Miniflare(convertV4MiniflareOptions(options));

  async function time(messages, passes) {
    const body = JSON.stringify(messages);
    let fastest = Number.POSITIVE_INFINITY;
    for (let pass = 0; pass < passes; pass++) {
      const started = performance.now();
      const offered = await (await workerd.dispatchFetch("http://localhost/", { method: "POST", body })).json();
      fastest = Math.min(fastest, performance.now() - started);
      if (messages.length > 0 && offered === 0) throw new Error("The Worker offered nothing.");
    }
    return fastest;
  }

  try {
    const messages = requests.filter((request) => request.tools.length > 0).map(({ query }) => query);
    const text = messages.join(" ");
    const roundTrip = await time([], 10);
    const firstMessageMs = (await time(messages.slice(0, 1), 1)) - roundTrip;
    // The fastest of several short runs leaves out the time that other processes took.
    let total = 0;
    for (let i = 0; i < messages.length; i += 50) total += (await time(messages.slice(i, i + 50), 5)) - roundTrip;
    return {
      tools: tools.length,
      firstMessageMs,
      perMessageMs: total / messages.length,
      megabyteMessageMs: (await time([text.padEnd(2 ** 20, text)], 3)) - roundTrip,
    };
  } finally {
    await workerd.dispose();
  }
}
