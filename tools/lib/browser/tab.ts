import { Buffer } from "node:buffer";
import type { PublicWeb } from "../web/guard.ts";
import type { Cdp } from "./cdp.ts";
import { relayTraffic } from "./traffic.ts";

export const SCREEN = { width: 1280, height: 800 };

const QUIET_MILLISECONDS = 300;
const MAX_PAUSES = 30;

/** Takes charge of a page for the length of one call. */
export async function attach(cdp: Cdp, targetId: string, web: PublicWeb, acceptDialogs: boolean) {
  const { sessionId } = await cdp.send("Target.attachToTarget", { targetId, flatten: true });
  const send: Cdp["send"] = (method, params) => cdp.send(method, params, sessionId);
  const traffic = await relayTraffic(cdp, sessionId, web);

  const dialogs: { message: string; accepted: boolean }[] = [];
  cdp.on("Page.javascriptDialogOpening", ({ type, message }) => {
    const accept = acceptDialogs || type === "alert" || type === "beforeunload";
    if (dialogs.length < 10) dialogs.push({ message: message.slice(0, 500), accepted: accept });
    return send("Page.handleJavaScriptDialog", { accept });
  });
  // There is one tab, so a link that asks for another opens in this one.
  cdp.on(
    "Page.windowOpen",
    ({ url, userGesture }) => userGesture && /^https?:/.test(url) && send("Page.navigate", { url }),
  );
  await Promise.all([
    send("Page.enable"),
    send("Page.setWebLifecycleState", { state: "active" }),
    send("Emulation.setFocusEmulationEnabled", { enabled: true }),
    send("Emulation.setDeviceMetricsOverride", { ...SCREEN, deviceScaleFactor: 1, mobile: false }),
  ]);

  /** Calls the source of a function in the page, where the page's own scripts cannot alter what it uses. */
  async function run<Result>(source: string, ...args: unknown[]): Promise<Result> {
    const { executionContextId: contextId } = await send("Page.createIsolatedWorld", {
      frameId: targetId,
      worldName: "tools",
    });
    const expression = `(${source})(...${JSON.stringify(args)})`;
    const { result, exceptionDetails } = await send("Runtime.evaluate", { expression, contextId, returnByValue: true });
    if (exceptionDetails)
      throw new Error(exceptionDetails.exception?.description?.split("\n")[0] ?? exceptionDetails.text);
    return result.value;
  }

  /** Waits until the page has loaded and asks for nothing more, but not for a page that never rests. */
  async function settle() {
    for (let pauses = 0; pauses < MAX_PAUSES; pauses++) {
      const { started, open } = traffic;
      await new Promise((resolve) => setTimeout(resolve, QUIET_MILLISECONDS));
      const loaded = await run("() => document.readyState === 'complete'").catch(() => false);
      if (loaded && open === 0 && traffic.started === started) return;
    }
  }

  const address = () => run<string>("() => location.href");

  return {
    send,
    run,
    settle,
    async visit(url: URL) {
      const { errorText } = await send("Page.navigate", { url: url.href });
      if (errorText) throw new Error(`${url.href} did not open. ${[...traffic.failures].at(-1) ?? errorText}`);
      await settle();
    },
    /** An approval is for the page that it names, and the browser may have moved on since. */
    async expect(url: string) {
      const [now, wanted] = [new URL(await address()), URL.parse(url)];
      if (now.href !== wanted?.href) throw new Error(`Nothing was done: the browser is at ${now.href}, not at ${url}.`);
    },
    /** Between calls the page has no network, and nobody to answer its dialogs. Only a page without focus freezes. */
    async freeze() {
      await send("Emulation.setFocusEmulationEnabled", { enabled: false });
      await send("Page.setWebLifecycleState", { state: "frozen" });
    },
    async screenshot() {
      const { data } = await send("Page.captureScreenshot", { format: "jpeg", quality: 80 });
      return Buffer.from(data, "base64");
    },
    status: async () => ({
      url: await address(),
      title: await run<string>("() => document.title.slice(0, 500)"),
      dialogs: dialogs.length > 0 ? dialogs : undefined,
      failedRequests: traffic.failures.size > 0 ? [...traffic.failures].slice(0, 10) : undefined,
    }),
  };
}

export type Tab = Awaited<ReturnType<typeof attach>>;
