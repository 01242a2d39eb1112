import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { chromiumPath, startChromium } from "./support/chromium.ts";
import { deploy } from "./support/deployment.ts";
import { shopSite } from "./support/shop-site.ts";
import { networkSource, serveRoutes } from "./support/web.ts";

if (!chromiumPath) console.warn("The browser tools are not tested: Chromium is not on PATH.");

/** Cloudflare's binding, as its own client uses it: a POST starts a browser, and a GET with its id is the socket. */
const bindingSource = (socketUrl) => `const BROWSER = {
  async fetch(url, init) {
    const route = (init.method ?? "GET") + new URL(url).pathname;
    if (route === "POST/v1/devtools/browser") return Response.json({ sessionId: "one" });
    return route === "GET/v1/devtools/browser/one" ? fetch("${socketUrl.replace("ws", "http")}", init) : new Response(null, { status: 404 });
  },
};
const bound = (tool) =>
  Object.assign({}, tool, { available: undefined, execute: (args, context) => tool.execute(args, { ...context, env: { BROWSER } }) });`;

describe.skipIf(!chromiumPath).each(["cloudflare", "aws"])("the browser tools on %s", (platform) => {
  let app: Awaited<ReturnType<typeof deploy>>;
  let web: Awaited<ReturnType<typeof serveRoutes>>;
  let chromium: Awaited<ReturnType<typeof startChromium>>;
  const url = "http://shop.test/";
  const browserOf =
    (user, id = "chat", name = "browser_tool") =>
    (action, args = {}, decision = "approve") =>
      app.call(name, { action, ...args }, { user, id, decision });
  const hits = (host) =>
    web.seen
      .filter(({ url }) => url.host === host && url.pathname === "/hit")
      .map(({ url }) => url.search.slice(1))
      .sort();
  // These rules are the same on both platforms.
  const once = test.runIf(platform === "cloudflare");

  beforeAll(async () => {
    web = await serveRoutes(shopSite);
    chromium = await startChromium(web.port);
    const source = `import { browserTool } from "toolround/tools/optional/browser_tool";
      import { computerTool } from "toolround/tools/optional/computer_tool";
      ${networkSource(web.url)}
      ${bindingSource(chromium.socketUrl)}
      export const browser_tool = browserTool({ network });
      export const computer_tool = computerTool({ network });
      export const bound_browser = bound(browserTool({ network }));`;
    app = await deploy(platform, { files: { "tools/browser.ts": source }, env: { BROWSER_CDP_URL: chromium.url } });
  });
  afterAll(() => Promise.all([app?.stop(), chromium?.stop(), web.close()]));

  test("fill in a form over several rounds, in a session that nobody shares", async () => {
    const browser = browserOf("ann");
    const page = await browser("visit", { url });
    expect(page).toMatchObject({ asked: false, result: { url, title: "Shop", text: expect.stringContaining("Tea") } });
    expect(page.result.elements[0]).toEqual({
      selector: 'input[name="who"]',
      kind: "text",
      label: "Name",
      value: "old",
    });
    expect(JSON.stringify(page.result)).not.toContain("1234");
    expect((await browser("type", { url, selector: "select", text: "Large" })).asked).toBe(true);
    await browser("type", { url, selector: "[name=who]", text: "Zoë" });
    expect((await browser("click", { url, selector: "#order" })).result.text).toBe("order=who=Zo%C3%AB&size=Large");
    expect((await browser("screenshot")).files).toMatchObject([{ mediaType: "image/jpeg" }]);

    expect((await browserOf("bob")("inspect")).result).toMatch("No page is open");
    expect((await browserOf("bob")("visit", { url: `${url}me` })).result.text).toBe("nobody");
  });

  test("use the mouse and the keyboard by coordinates", async () => {
    const board = `${url}board`;
    await browserOf("cy")("visit", { url: board });
    const computer = (action, args) => browserOf("cy", "chat", "computer_tool")(action, { url: board, ...args });
    expect(await computer("click", { x: 20, y: 20 })).toMatchObject({
      asked: true,
      files: [{ mediaType: "image/jpeg" }],
    });
    await computer("type", { text: "hi" });
    await computer("key", { text: "Backspace" });
    await computer("double_click", { x: 400, y: 300 });
    await computer("drag", { x: 500, y: 400, to_x: 600, to_y: 400 });
    expect((await computer("scroll", { scroll_y: 500 })).asked).toBe(false);
    await vi.waitFor(
      async () =>
        expect((await computer("screenshot", {})).result.title).toBe("=hi =h dblclick400,300 drag600 scroll500"),
      30_000,
    );
  });

  once("act only on the page and the one element that were approved", async () => {
    const browser = browserOf("dee");
    await browser("visit", { url });
    expect((await browser("click", { url: "http://other.test/", selector: "#drop" })).result).toMatch(
      "Nothing was done",
    );
    expect((await browser("click", { url, selector: "input" })).result).toMatch("matches 2 visible elements");
    expect((await browser("click", { url, selector: "#drop" })).result).toMatchObject({
      text: expect.stringContaining("kept"),
      dialogs: [{ message: "Sure?", accepted: false }],
    });
    expect((await browser("click", { url, selector: "#drop", confirm: true })).result.text).toContain("dropped");
    expect((await browser("click", { url, selector: "#help" })).result).toMatchObject({
      url: `${url}me`,
      text: "nobody",
    });
    await browser("visit", { url });
    expect((await browser("type", { url, selector: "[name=who]", text: "", submit: true })).result.text).toBe(
      "order=who=&size=Small",
    );
  });

  once("guard every request that a page makes", async () => {
    const browser = browserOf("eve");
    await browser("visit", { url: `${url}reaching?public.test` });
    expect(hits("public.test")).toEqual(["fetch", "frame", "image", "inner", "redirect", "worker"]);
    const { result } = await browser("visit", { url: `${url}reaching?private.test` });
    expect(result.failedRequests).toEqual(["private.test is not on the public internet."]);
    expect((await browser("visit", { url: `${url}to?private.test` })).result).toMatch("not on the public internet");
    expect((await browser("visit", { url: "about:version" })).result).toMatch("not an http or https URL");
    expect(hits("private.test")).toEqual([]);
  });

  once("give a page no network of its own", async () => {
    await browserOf("fay")("visit", { url: `${url}socket` });
    await vi.waitFor(async () => expect((await browserOf("fay")("inspect")).result.title).toBe("closed"), 30_000);
    expect(hits("direct.test")).toEqual([]);
    // An ordinary tab of the same browser does get through.
    await fetch(`${chromium.url}/json/new?${web.url.replace(/127.*/, "direct.test")}/socket`, { method: "PUT" });
    await vi.waitFor(() => expect(hits("direct.test")).toEqual(["socket"]), 30_000);
  });

  once("keep a session on Cloudflare's binding", async () => {
    const browser = browserOf("gus", "chat", "bound_browser");
    await browser("visit", { url });
    expect((await browser("inspect", { selector: "h1" })).result.text).toBe("Tea");
  });

  once("close a user's oldest session when a sixth begins", async () => {
    for (const id of "123456") await browserOf("hal", id)("visit", { url: `${url}me?hal${id}` });
    const tabs = await (await fetch(`${chromium.url}/json/list`)).json();
    expect(tabs.flatMap(({ url }) => url.match(/(?<=hal)\d/) ?? []).sort()).toEqual([..."23456"]);
  });
});
