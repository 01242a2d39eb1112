import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, join } from "node:path";
import { buffer } from "node:stream/consumers";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const chromiumPath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find((path) => existsSync(path));

/** For `describe.skipIf`. It says what is being left out. */
export function lacksChromium(subject) {
  if (!chromiumPath) console.warn(`${subject} is not tested in a browser: Chromium is not on PATH.`);
  return !chromiumPath;
}

/** Keep Chromium from calling home. */
export const quietFlags = [
  ...["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"],
  ...["--disable-background-networking", "--disable-component-update"],
];

/** Headless Chromium that reaches loopback and nothing else. */
export const launchBrowser = () =>
  chromium.launch({
    executablePath: chromiumPath,
    args: [...quietFlags, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"],
  });

export const viewports = { phone: { width: 360, height: 740 }, desktop: { width: 1280, height: 800 } };

/** What axe objects to, one line for each element. It is not injected as a script, which a strict CSP would block. */
export async function accessibilityViolations(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run()");
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

/** Serves a Fetch handler on a free loopback port, so that a browser can reach an app in this process. */
export async function serveFetch(handle) {
  const server = createServer(async (incoming, outgoing) => {
    const { method, headers } = incoming;
    const body = method === "POST" ? await buffer(incoming) : undefined;
    const response = await handle(new Request(`http://${headers.host}${incoming.url}`, { method, headers, body }));
    outgoing.writeHead(response.status, [...response.headers].flat());
    for await (const chunk of response.body ?? []) outgoing.write(chunk);
    outgoing.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
