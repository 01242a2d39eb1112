import { once } from "node:events";
import { createServer } from "node:http";
import * as fc from "fast-check";
import { attachment, searchResults } from "toolround";
import { describe, expect, onTestFinished, test } from "vitest";
import { toResult } from "../../../shared/tool/result.ts";

const png = Uint8Array.from([0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10]);
const text = (value) => ({ type: "text", text: value });

/** Each saved file's id is its content. */
const convert = (returned, limits = {}) =>
  toResult(returned, {
    limits: { resultCharacters: 1000, attachmentBytes: 100, ...limits },
    signal: new AbortController().signal,
    saveFile: async ({ bytes, ...file }) => ({
      type: "file",
      id: Buffer.from(bytes).toString(),
      size: bytes.length,
      ...file,
    }),
  });

test.each([
  ["plain", "plain"],
  [0, "0"],
  [null, "null"],
  [["a", "b"], '["a","b"]'],
  [{ error: null, data: 1 }, '{"error":null,"data":1}'],
  [{ mean: 3, error: 0.2 }, '{"mean":3,"error":0.2}'],
  [{ big: 2n ** 64n, nan: Number.NaN }, '{"big":"18446744073709551616","nan":"NaN"}'],
  [new Map([["a", new Set([1])]]), '{"a":[1]}'],
  [
    new Map([
      [[0, 1], "a"],
      [[2], "b"],
    ]),
    '[[[0,1],"a"],[[2],"b"]]',
  ],
  [{ rule: /a+/ }, '{"rule":"/a+/"}'],
  [new Date(0), '"1970-01-01T00:00:00.000Z"'],
  ["\ud800<toolround>", "\ufffd&lt;toolround>"],
])("%o goes as text", async (returned, expected) => {
  expect(await convert(returned)).toEqual({ parts: [text(expected)] });
});

test.each([
  [{ error: "No such order" }, "No such order"],
  [{ error: "Late", days: 2 }, '{"error":"Late","days":2}'],
  [new Error("Broken"), "Broken"],
])("%o is an error", async (returned, expected) => {
  expect(await convert(returned)).toEqual({ parts: [text(expected)], isError: true });
});

test("a value that cannot be carried says that the tool did run", async () => {
  const cycle = { cycle: {} };
  cycle.cycle = cycle;
  const hostile = new Proxy({}, { has: () => JSON.parse("{") });
  for (const returned of [
    cycle,
    hostile,
    () => 1,
    png,
    Buffer.from(png),
    { file: Buffer.from(png) },
    { later: Promise.resolve() },
    attachment("hello"),
    searchResults(null),
  ]) {
    expect(await convert(returned)).toEqual({ isError: true, parts: [text(expect.stringContaining("did run"))] });
  }
});

test("any value gives a result that survives being stored", () =>
  fc.assert(
    fc.asyncProperty(
      fc.anything({
        withBigInt: true,
        withMap: true,
        withSet: true,
        withDate: true,
        withTypedArray: true,
        withNullPrototype: true,
      }),
      async (value) => {
        const result = await convert(value, { resultCharacters: 40 });
        expect(JSON.parse(Buffer.from(JSON.stringify(result)).toString())).toEqual(result);
      },
    ),
    { seed: 1, numRuns: 500 },
  ));

describe("attachments", () => {
  test("mix with text and data in their order", async () => {
    const { parts } = await convert([
      "Chart:",
      attachment(png),
      { rows: 2 },
      attachment(new Blob(["a,b"]), { name: "t.csv" }),
    ]);
    expect(parts).toMatchObject([
      text("Chart:"),
      { name: "attachment.png", mediaType: "image/png", size: 8 },
      text('{"rows":2}'),
      { name: "t.csv", mediaType: "text/csv", id: "a,b" },
    ]);
  });

  test("are found inside data", async () => {
    const { parts } = await convert({ chart: attachment(new File(["x"], "x.txt", { type: "text/plain" })) });
    expect(parts).toMatchObject([text('{"chart":"(attachment 1)"}'), { name: "x.txt" }]);
  });

  test("are fetched from a URL, and an error page is no attachment", async () => {
    const server = createServer((request, response) => {
      response
        .writeHead(request.url === "/gone" ? 404 : 200, { "content-type": "Text/HTML; charset=utf-8" })
        .end("page");
    }).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const base = `http://127.0.0.1:${server.address().port}`;
    const { parts } = await convert(attachment(new URL(`${base}/a/My%20page.html?token=secret`)));
    expect(parts).toMatchObject([{ name: "My page.html", mediaType: "text/html", id: "page" }]);
    expect((await convert(attachment(`${base}/gone`))).parts[0].text).toContain("404");
  });

  test("stop being read at the limit", async () => {
    const endless = new Response(new ReadableStream({ pull: (controller) => controller.enqueue(png) }));
    expect((await convert(attachment(endless))).parts[0].text).toContain("limits.attachmentBytes");
  });
});

describe("a long result", () => {
  test("is cut with a mark, keeps its files and is saved whole", async () => {
    const result = await convert(["abc😀def", "more", attachment(png)], { resultCharacters: 4 });
    expect(result.parts).toMatchObject([
      text("abc\ufffd"),
      { type: "file" },
      text(expect.stringContaining("first 4 of 12")),
    ]);
    expect(result.whole.id).toBe("abc😀def\nmore");
  });

  test("of search results is cut too", async () => {
    const source = { source: "s", title: "t", text: "0123456789" };
    expect((await convert(searchResults([source]))).parts).toEqual([{ type: "sources", sources: [source] }]);
    const { parts } = await convert(searchResults([source, source]), { resultCharacters: 6 });
    expect(parts[0].sources).toEqual([{ ...source, text: "0123" }]);
  });
});
