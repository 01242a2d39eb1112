import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { deploy, platforms } from "./support/deployment.ts";
import { networkSource, serveRoutes } from "./support/web.ts";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
const attached = (name, type, bytes = fixture(name)) => ({
  attachments: [{ name, type, data: bytes.toString("base64") }],
});

describe.each(platforms)("the optional tools on %s", (platform) => {
  let app: Awaited<ReturnType<typeof deploy>>;
  let web: Awaited<ReturnType<typeof serveRoutes>>;
  const result = async (name, args, options = {}) => (await app.call(name, args, options)).result;

  beforeAll(async () => {
    web = await serveRoutes({
      "/": () => "<title>Shop</title><p>Open daily",
      "/away": () => Response.redirect("http://private.test/"),
      "/report.pdf": () => new Response(fixture("report.pdf"), { headers: { "content-type": "application/pdf" } }),
    });
    const source = `import { webFetch } from "toolround/tools/optional/web_fetch";
      ${networkSource(web.url)}
      export default webFetch({ network });`;
    const require = ["optional/doc_tool", "optional/eval_tool", "disk_tool"].map((name) => `toolround/tools/${name}`);
    app = await deploy(platform, { files: { "tools/web_fetch.ts": source }, require });
  });
  afterAll(() => Promise.all([app?.stop(), web.close()]));

  test("web_fetch reads a page, and stops at a redirect to a private host", async () => {
    expect(await result("web_fetch", { url: "https://shop.test/" })).toMatchObject({
      title: "Shop",
      text: "Open daily",
    });
    expect(await result("web_fetch", { url: "https://shop.test/away" })).toMatch("not on the public internet");
    expect(web.seen.map(({ url }) => url.host)).not.toContain("private.test");
  });

  test("doc_tool reads a PDF that web_fetch brought", async () => {
    await app.call("web_fetch", { url: "https://shop.test/report.pdf" }, { id: "pdf" });
    expect((await result("doc_tool", { attachment: "report.pdf" }, { id: "pdf" })).content[1]).toBe("Café sales rose.");
  });

  test("doc_tool reads attached files", async () => {
    const docx = await result(
      "doc_tool",
      { attachment: "terms.docx" },
      attached("terms.docx", "application/octet-stream"),
    );
    expect(docx.content[4]).toEqual(["Tea", "Green", "4.50"]);
    const csv = attached("a.csv", "text/csv", Buffer.from("Zo\xeb;5 \x80", "latin1"));
    expect((await result("doc_tool", { attachment: "a.csv", encoding: "windows-1252" }, csv)).content).toEqual({
      1: ["Zoë", "5 €"],
    });
  });

  test("doc_tool reads a file that disk_tool stored, for its owner alone", async () => {
    const options = { user: "ann", ...attached("orders.xlsx", "application/octet-stream") };
    await app.call("disk_tool", { action: "write", path: "q1.xlsx", attachment: "orders.xlsx" }, options);
    expect((await result("doc_tool", { path: "q1.xlsx", from: 4, to: 4 }, { user: "ann" })).content[4][2]).toBe(
      "2024-02-29",
    );
    expect(await result("doc_tool", { path: "q1.xlsx" }, { user: "bob" })).toMatch("no file");
  });

  test("eval_tool runs approved code, with nothing of the host and nothing of the last run", async () => {
    const code = "globalThis.kept = 1; console.log('sum', { a: 1 }); await Promise.resolve([2n ** 64n, new Set([1])])";
    expect(await app.call("eval_tool", { code })).toMatchObject({
      asked: true,
      result: { result: ["18446744073709551616", [1]], output: 'sum {"a":1}\n' },
    });
    const probe = "[typeof fetch, typeof process, typeof require, typeof kept].join()";
    expect((await result("eval_tool", { code: probe })).result).toBe("undefined,undefined,undefined,undefined");
  });

  test.each([
    ["for (;;) try { for (;;); } catch {}", /limit on work/],
    ["const again = () => void Promise.resolve().then(again); again()", /limit on work/],
    ["const all = []; for (;;) all.push(new Uint8Array(1e6))", /memory/],
    ["(function down() { down(); })()", /stack/],
    ["'x'.repeat(1e6)", /longer than/],
    ["new Promise(() => {})", /never settles/],
    ["null.x", /TypeError/],
    ["1 +", /SyntaxError/],
  ])("eval_tool stops %s", async (code, cause) => {
    expect((await result("eval_tool", { code })).error).toMatch(cause);
  });
});
