import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";

export const chromiumPath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find((path) => existsSync(path));

/** Headless Chromium with a CDP endpoint. It can resolve one name only: `direct.test`, to the given loopback port. */
export async function startChromium(port) {
  const profile = mkdtempSync(join(tmpdir(), "toolround-chromium-"));
  const flags = [
    ...["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"],
    ...["--disable-background-networking", "--disable-component-update", "--remote-debugging-port=0"],
    `--host-resolver-rules=MAP direct.test 127.0.0.1:${port}, MAP * ~NOTFOUND`,
    `--user-data-dir=${profile}`,
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ];
  const child = spawn(chromiumPath, flags, { stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  for await (const line of createInterface(child.stderr)) {
    const socketUrl = /DevTools listening on (ws:\S+)/.exec(line)?.[1];
    if (!socketUrl) continue;
    setImmediate(() => child.stderr.resume());
    async function stop() {
      child.kill();
      await exited;
      rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
    }
    return { socketUrl, url: `http://${new URL(socketUrl).host}`, stop };
  }
  throw new Error("Chromium did not start.");
}
