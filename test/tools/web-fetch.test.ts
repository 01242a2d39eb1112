import { expect, test } from "vitest";
import { webFetch } from "../../tools/optional/web_fetch.ts";
import { runTool } from "./support/run-tool.ts";

function read(body, { type = "text/html", status = 200, start = undefined } = {}) {
  const network = {
    resolve: async () => ["93.184.215.14"],
    send: async () => new Response(body, { status, headers: { "content-type": type } }),
  };
  return runTool(webFetch({ network }), { url: "https://site.test/docs/", start });
}

test("gives what a reader sees", async () => {
  const page = await read(`<title>Tea &amp; co</title><style>p{}</style><nav>Menu</nav><script>"<p>"</script>
    <h2>Prices</h2><p>Green <b>t</b>ea,
    <del>5</del> 4 for 10<sup>3</sup> g. <a href="more?a=1">More</a><a href="/icon"></a><p hidden>Secret</p>
    <ul><li>One<li>Two</ul><table><tr><th>A<th>B<tr><td><td>2</table><pre>a\n  b</pre><svg><title>Icon</title></svg>`);
  expect(page.title).toBe("Tea & co");
  expect(page.text.split("\n\n")).toEqual([
    "## Prices",
    "Green tea, ~~5~~ 4 for 10^3 g. [More](https://site.test/docs/more?a=1)",
    "- One\n- Two",
    "| A | B\n| | 2",
    "a\n  b",
  ]);
});

test("uses the character set that the header or the page declares", async () => {
  expect((await read(Buffer.from("café", "latin1"), { type: "text/plain; charset=ISO-8859-1" })).text).toBe("café");
  expect((await read(Buffer.from('<meta charset="windows-1252">café', "latin1"))).text).toBe("café");
});

test("gives a long page in parts", async () => {
  const text = "0123456789".repeat(4000);
  const first = await read(text);
  const second = await read(text, { start: first.next });
  expect([first.text + second.text, second.next]).toEqual([text, undefined]);
});

test("refuses an error page, an endless one and a bottomless one", async () => {
  await expect(read("Gone", { status: 404 })).rejects.toThrow(/answered 404/);
  await expect(read(new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(65_536)) }))).rejects.toThrow(
    /limit of 10 MB/,
  );
  await expect(read("<div>".repeat(100_000))).rejects.toThrow(/nests deeper/);
});
