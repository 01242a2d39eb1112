import type { OfficePackage } from "./office-package.ts";
import { builtInFormat, numberReader } from "./xlsx-number.ts";

/** What the sheets of a workbook share. */
export function readWorkbook(file: OfficePackage) {
  const parts = file.related(file.main);
  const paths = new Map(parts.filter(({ kind }) => kind === "worksheet").map(({ id, path }) => [id, path]));
  const sheets: { name: string; path: string; hidden: boolean }[] = [];
  let from1904 = false;
  file.read(file.main, {
    open(element, attributes) {
      if (element === "workbookPr") from1904 ||= /^(1|true)$/.test(attributes.date1904 ?? "");
      if (element !== "sheet") return;
      const path = paths.get(Object.entries(attributes).find(([name]) => name.endsWith(":id"))?.[1]);
      if (path) sheets.push({ name: attributes.name ?? "", path, hidden: /hidden/i.test(attributes.state ?? "") });
    },
  });
  const part = (wanted: string) => parts.find(({ kind }) => kind === wanted)?.path;
  const numberReaders = readFormats(file, part("styles")).map((format) => numberReader(format, from1904));
  return { sheets, strings: readStrings(file, part("sharedStrings")), numberReaders };
}

/** The number format of each cell style. */
function readFormats(file: OfficePackage, path: string | undefined): string[] {
  const custom = new Map<string, string | undefined>();
  const formats: string[] = [];
  let section = "";
  if (!path) return formats;
  file.read(path, {
    open(name, { numFmtId = "0", formatCode }) {
      if (name === "numFmts" || name === "cellXfs") section = name;
      if (section === "numFmts" && name === "numFmt") custom.set(numFmtId, formatCode?.slice(0, 255));
      if (section === "cellXfs" && name === "xf") formats.push(custom.get(numFmtId) ?? builtInFormat(Number(numFmtId)));
    },
    close(name) {
      if (name === section) section = "";
    },
  });
  return formats;
}

function readStrings(file: OfficePackage, path: string | undefined): string[] {
  const strings: string[] = [];
  if (!path) return strings;
  const text = cellText();
  file.read(path, {
    ...text,
    close(name) {
      text.close(name);
      if (name === "si") strings.push(text.take());
    },
  });
  return strings;
}

/** Gathers the runs of a string or the value of a cell, without the readings that Japanese text carries. */
export function cellText() {
  let gathered = "";
  let inText = false;
  let inReading = false;
  const mark = (inside: boolean) => (name: string) => {
    if (name === "rPh") inReading = inside;
    if (name === "t" || name === "v") inText = inside;
  };
  return {
    open: mark(true),
    close: mark(false),
    text(piece: string) {
      if (inText && !inReading) gathered += piece;
    },
    take(): string {
      const taken = gathered;
      gathered = "";
      return taken;
    },
  };
}
