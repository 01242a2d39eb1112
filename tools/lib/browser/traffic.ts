import { Buffer } from "node:buffer";
import type { Protocol } from "devtools-protocol";
import { readUpTo } from "../read-up-to.ts";
import { type PublicWeb, webAddress } from "../web/guard.ts";
import type { Cdp } from "./cdp.ts";

const MAX_MEGABYTES = 10;
const MAX_REQUESTS = 500;
/** These describe the bytes as they travelled, and the browser is handed them decoded. */
const TRANSPORT_HEADERS = /^(content-encoding|content-length|transfer-encoding)$/;

/**
 * A context with these settings has no network: its proxy does not exist. It gets only what `relayTraffic` fetches for
 * it, so whatever is not intercepted (a WebSocket, or a timer between two calls) fails, and never escapes the guard.
 */
export const NO_NETWORK = { proxyServer: "http://no-network.invalid", proxyBypassList: "<-loopback>" };

/** Answers every request of a page, its frames and its workers through the guard. */
export async function relayTraffic(cdp: Cdp, pageSession: string, web: PublicWeb) {
  const traffic = { started: 0, open: 0, failures: new Set<string>() };

  async function answer({ url, method, headers, postDataEntries }: Protocol.Network.Request) {
    if (traffic.started > MAX_REQUESTS) throw new Error(`The page made more than ${MAX_REQUESTS} requests.`);
    const body =
      postDataEntries && Buffer.concat(postDataEntries.map(({ bytes = "" }) => Buffer.from(bytes, "base64")));
    const response = await web.send(webAddress(url), { method, headers, body });
    return {
      responseCode: response.status,
      // Chromium refuses a status that it has no words for.
      responsePhrase: response.statusText || "Status",
      responseHeaders: [...response.headers]
        .filter(([name]) => !TRANSPORT_HEADERS.test(name))
        .map(([name, value]) => ({ name, value })),
      body: (await readUpTo(response.body, MAX_MEGABYTES, "A response")).toString("base64"),
    };
  }

  cdp.on("Fetch.requestPaused", async ({ requestId, request }, session) => {
    traffic.started++;
    traffic.open++;
    try {
      await cdp.send("Fetch.fulfillRequest", { requestId, ...(await answer(request)) }, session);
    } catch (error) {
      traffic.failures.add(
        String(error)
          .replace(/^Error: /, "")
          .slice(0, 200),
      );
      await cdp.send("Fetch.failRequest", { requestId, errorReason: "BlockedByClient" }, session);
    } finally {
      traffic.open--;
    }
  });

  const intercept = (session: string) => [
    cdp.send("Fetch.enable", {}, session),
    cdp.send("Target.setAutoAttach", { autoAttach: true, waitForDebuggerOnStart: true, flatten: true }, session),
  ];
  // A worker has no Fetch domain: its requests show up at its page.
  cdp.on("Target.attachedToTarget", ({ sessionId }) =>
    Promise.allSettled([...intercept(sessionId), cdp.send("Runtime.runIfWaitingForDebugger", undefined, sessionId)]),
  );
  await Promise.all(intercept(pageSession));
  return traffic;
}
