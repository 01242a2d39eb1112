import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import doc from "../../tools/optional/doc_tool.ts";
import { runTool } from "./support/run-tool.ts";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

function read(name, content = fixture(name), args = {}) {
  const attachments = { list: () => [{ id: "1", name, mediaType: "" }], read: async () => Buffer.from(content) };
  return runTool(doc, { attachment: name, ...args }, { attachments });
}

function edited(name, part, change) {
  const parts = unzipSync(fixture(name));
  return zipSync({ ...parts, [part]: strToU8(change(strFromU8(parts[part]))) }, { level: 1 });
}

describe("CSV", () => {
  const rows = [
    ["name", "price"],
    ["Zoë", "1,5"],
    ["007", "2,25"],
  ];
  const semicolons = "name;price\r\nZoë;1,5\r\n007;2,25\r\n";

  test.each([
    ["commas", 'name,price\nZoë,"1,5"\n007,"2,25"'],
    ["semicolons and a byte-order mark", `\ufeff${semicolons}`],
    ["tabs and mixed line ends", "name\tprice\rZoë\t1,5\r\n007\t2,25\n\n\t\n"],
    ["Excel's separator line", `sep=;\r\n${semicolons}`],
  ])("reads %s", async (_, text) => {
    expect(Object.values((await read("a.csv", text)).content)).toEqual(rows);
  });

  test("keeps title rows, and is not misled by them", async () => {
    const { content } = await read("a.csv", `Sales, Q1, final\n\n${semicolons}`);
    expect(content).toEqual({ 1: ["Sales, Q1, final"], 3: rows[0], 4: rows[1], 5: rows[2] });
  });

  test("does not split one column at a stray semicolon", async () => {
    expect((await read("a.csv", "note\nfirst\nsecond; really\nthird")).content[3]).toEqual(["second; really"]);
  });

  test.each([
    ["windows-1252", Buffer.from(semicolons, "latin1")],
    ["utf-16", Buffer.from(`\ufeff${semicolons}`, "utf16le")],
  ])("names the cause for %s, and reads it when told", async (encoding, bytes) => {
    await expect(read("a.csv", bytes)).rejects.toThrow(encoding);
    expect(Object.values((await read("a.csv", bytes, { encoding })).content)).toEqual(rows);
  });

  test.each(['a,b\n"1,2\n3,4', 'a, b\n1, "2, 3"'])("names the row of a misplaced quote in %j", async (text) => {
    await expect(read("a.csv", text)).rejects.toThrow(/Row 2 .* quote/);
  });

  test("gives a long file in parts that miss nothing", async () => {
    const text = Array.from({ length: 5000 }, (_, n) => `${n},x`).join("\n");
    const seen = [];
    let parts = 0;
    for (let from = 1; from; parts++) {
      const { content, next } = await read("a.csv", text, { from });
      seen.push(...Object.values(content));
      from = next;
    }
    expect([seen.join("\n"), parts]).toEqual([text, 3]);
  });
});

describe("XLSX", () => {
  test("reads the first visible sheet, with dates and codes as they show", async () => {
    expect(await read("orders.xlsx")).toEqual({
      format: "xlsx",
      sheets: ["Lookup", "Orders"],
      sheet: "Orders",
      unit: "row",
      total: 5,
      content: {
        1: ["Orders & returns"],
        3: ["Customer", "Zip", "Day", "Total", "Paid", "Time"],
        4: ["Zoë Müller", "00501", "2024-02-29", 1234.5, true, "09:30:00"],
        5: ["山田\r\n太郎", null, "2024-03-01T18:45:00", 0.3, "#DIV/0!", "36:00:00"],
      },
    });
  });

  test("reads a sheet by name, and lists the names", async () => {
    expect((await read("orders.xlsx", undefined, { sheet: "lookup" })).content).toEqual({ 1: ["hidden"] });
    await expect(read("orders.xlsx", undefined, { sheet: "Sales" })).rejects.toThrow("Lookup, Orders");
  });

  test("knows the 1904 date system", async () => {
    const bytes = edited("orders.xlsx", "xl/workbook.xml", (xml) => xml.replace("<workbookPr", '$& date1904="1"'));
    expect((await read("a.xlsx", bytes)).content[4][2]).toBe("2028-03-01");
  });

  test("reads inline text without its reading, and marks a formula that has no value", async () => {
    const row = '<row><c t="inlineStr"><is><t>東京</t><rPh><t>とうきょう</t></rPh></is></c><c><f>1+1</f><v/></c></row>';
    const bytes = edited("orders.xlsx", "xl/worksheets/sheet2.xml", () => `<worksheet>${row}</worksheet>`);
    expect((await read("a.xlsx", bytes)).content).toEqual({ 1: ["東京", "#FORMULA_WITHOUT_SAVED_VALUE"] });
  });
});

test("reads the paragraphs and tables of a DOCX file, without deleted text", async () => {
  const bytes = edited("terms.docx", "word/document.xml", (xml) =>
    xml.replace("</w:p>", "<w:moveFrom><w:r><w:t>old</w:t></w:r></w:moveFrom>$&"),
  );
  expect(Object.values((await read("a.docx", bytes)).content)).toEqual([
    "Terms",
    "Pay within 30 days <net>.",
    ["Item", "", "Price"],
    ["Tea", "Green", "4.50"],
    "Signed\tZoë",
  ]);
});

test("reads a PDF by page, and says when a page has no text", async () => {
  expect(await read("report.pdf", undefined, { from: 2 })).toEqual({
    format: "pdf",
    unit: "page",
    total: 3,
    content: { 2: "Item name\tPrice\nGreen tea\t4.50", 3: { note: expect.stringContaining("scan") } },
  });
  await expect(read("report.pdf", undefined, { from: 4 })).rejects.toThrow("ends at page 3");
});

test("reads text by line", async () => {
  expect(await read("a.md", "one\r\ntwo\r\n\r\nfour\r\nfive", { from: 2, to: 4 })).toMatchObject({
    total: 5,
    content: { 2: "two", 4: "four" },
  });
});

test("refuses documents that expand too far", async () => {
  const padding = " ".repeat(51 * 2 ** 20);
  const docx = edited("terms.docx", "word/document.xml", (xml) => xml + padding);
  const pdf = Buffer.concat([
    fixture("report.pdf"),
    Buffer.from("<<>>stream\n"),
    deflateSync(padding),
    Buffer.from("endstream"),
  ]);
  await expect(read("a.docx", docx)).rejects.toThrow("limit of 50 MB");
  await expect(read("a.pdf", pdf)).rejects.toThrow("limit of 50 MB");
});

test.each([
  ["an old workbook", Buffer.from("d0cf11e0a1b11ae1", "hex"), /old XLS/],
  ["another archive", zipSync({ "a.txt": strToU8("a") }), /no XLSX or DOCX/],
  ["half a workbook", fixture("orders.xlsx").subarray(0, 2500), /damaged/],
  ["half a PDF", fixture("report.pdf").subarray(0, 300), /damaged/],
])("names the cause for %s", async (_, bytes, cause) => {
  await expect(read("file", bytes)).rejects.toThrow(cause);
});
