import { once } from "node:events";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { sendTo } from "../../tools/lib/web/send-to.ts";
import { webFetch } from "../../tools/optional/web_fetch.ts";
import { runTool } from "./support/run-tool.ts";

const PUBLIC = "93.184.215.14";

/** Nothing here opens a socket: both the resolver and the sender are injected. */
function fakeWeb(addresses = {}, respond = (_url) => new Response("hello")) {
  const sent = [];
  const network = {
    resolve: async (host) => addresses[host] ?? [PUBLIC],
    async send(url, _request, checked) {
      sent.push([url.href, ...checked]);
      return respond(url);
    },
  };
  return { sent, fetch: (url) => runTool(webFetch({ network }), { url }) };
}

const redirect = (location) => new Response(null, { status: 302, headers: { location } });

test.each([
  "127.0.0.1",
  "2130706433",
  "0x7f.1",
  "0177.0.0.1",
  "0.0.0.0",
  "10.1.2.3",
  "172.16.0.1",
  "192.168.1.1",
  "169.254.1.1",
  "100.64.0.1",
  "224.0.0.1",
  "[::1]",
  "[::]",
  "[fe80::1]",
  "[fd00::1]",
  "[::ffff:10.0.0.1]",
  "[::10.0.0.1]",
  "[64:ff9b::a00:1]",
  "[2002:a00:1::]",
  "localhost",
  "LOCALHOST.",
  "app.localhost",
  "intranet",
  "db.internal",
])("refuses %s, directly and after a redirect", async (host) => {
  const web = fakeWeb({}, () => redirect(`http://${host}/`));
  await expect(web.fetch(`http://${host}/`)).rejects.toThrow(/not on the public internet/);
  await expect(web.fetch("https://site.test/")).rejects.toThrow(/not on the public internet/);
  expect(web.sent).toEqual([["https://site.test/", PUBLIC]]);
});

test.each([[["10.0.0.1"]], [[PUBLIC, "fd00::1"]], [["not an address"]], [[]]])(
  "refuses a name that resolves to %j",
  async (addresses) => {
    const web = fakeWeb({ "site.test": addresses });
    await expect(web.fetch("https://site.test/")).rejects.toThrow(/public internet|no address/);
    expect(web.sent).toEqual([]);
  },
);

test.each(["file:///notes.txt", "data:text/plain,a", "https://user:secret@site.test/"])("refuses %s", async (url) => {
  await expect(fakeWeb().fetch(url)).rejects.toThrow(/URL/);
  await expect(fakeWeb({}, () => redirect(url)).fetch("https://site.test/")).rejects.toThrow(/URL/);
});

test("follows public redirects, but not for ever", async () => {
  const web = fakeWeb({}, (url) =>
    url.pathname === "/old" ? redirect("//[2606:4700::1]/new") : new Response("moved"),
  );
  expect(await web.fetch("https://site.test/old")).toEqual({ url: "https://[2606:4700::1]/new", text: "moved" });
  await expect(fakeWeb({}, () => redirect("/")).fetch("https://site.test/")).rejects.toThrow(/more than 10 times/);
});

test("on Node, a request goes to the address that it is given, with no second look-up", async () => {
  const server = createServer(async (request, response) => {
    const said = `${request.headers.host} ${await request.toArray()}`;
    response
      .writeHead(302, { location: "/next", "content-encoding": "gzip", "set-cookie": ["a=1", "b=2"] })
      .end(gzipSync(said));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const host = `site.test:${server.address().port}`;
  const request = { method: "POST", body: Buffer.from("hello"), signal: new AbortController().signal };
  const response = await sendTo(["127.0.0.1"], new URL(`http://${host}/`), request);
  expect([response.status, response.headers.getSetCookie(), await response.text()]).toEqual([
    302,
    ["a=1", "b=2"],
    `${host} hello`,
  ]);
});

test("by default, both address families are looked up, and the platform follows no redirect itself", async () => {
  const zone = { "site.test A": PUBLIC, "mixed.test A": PUBLIC, "mixed.test AAAA": "fd00::1" };
  const sent = [];
  vi.stubGlobal("navigator", { userAgent: "Cloudflare-Workers" });
  vi.stubGlobal("fetch", async ({ host, searchParams }, init) => {
    const data = zone[`${searchParams.get("name")} ${searchParams.get("type")}`];
    if (host === "cloudflare-dns.com")
      return Response.json({ Status: 0, Answer: data && [{ type: data === PUBLIC ? 1 : 28, data }] });
    sent.push([host, init.redirect]);
    return redirect("https://mixed.test/");
  });
  onTestFinished(() => void vi.unstubAllGlobals());
  await expect(runTool(webFetch(), { url: "https://site.test/" })).rejects.toThrow(
    "mixed.test is not on the public internet",
  );
  expect(sent).toEqual([["site.test", "manual"]]);
});
