import type { Json } from "toolround";
import type { Attributes } from "../markup.ts";
import type { Excerpt } from "./excerpt.ts";
import type { OfficePackage } from "./office-package.ts";
import { cellText, readWorkbook } from "./xlsx-workbook.ts";

const MAX_COLUMNS = 16_384;

/** Rows keep the sheet's own numbers, and each starts at column A. */
export function readXlsx(file: OfficePackage, wanted: Excerpt, sheetName?: string) {
  const { sheets, strings, numberReaders } = readWorkbook(file);
  const sheet = sheets.find(({ name, hidden }) =>
    sheetName ? name.toLowerCase() === sheetName.toLowerCase() : !hidden,
  );
  const names = sheets.map(({ name }) => name);
  if (!sheet) throw new Error(`Choose one of these sheets: ${names.join(", ")}.`);

  function readCell({ t: type = "n", s: style = "0" }: Attributes, text: string): Json {
    if (type === "s") return unescaped(strings[Number(text)] ?? "");
    if (type === "b") return text === "1" || text === "true";
    if (type !== "n") return unescaped(text);
    return numberReaders[Number(style)]?.(Number(text)) ?? Number(text);
  }

  const value = cellText();
  let rowNumber = 0;
  let lastRow = 0;
  let column = 0;
  let cells: Json[] = [];
  let cell: Attributes = {};
  let formula = false;

  function endCell() {
    const text = value.take();
    // A program that writes a formula need not work it out, and a blank would pass for no value.
    const uncalculated = formula && !text && cell.t !== "str";
    if (!text && !uncalculated) return;
    lastRow = rowNumber;
    if (wanted.wants(rowNumber))
      cells[column - 1] = uncalculated ? "#FORMULA_WITHOUT_SAVED_VALUE" : readCell(cell, text);
  }

  file.read(sheet.path, {
    text: value.text,
    open(name, attributes) {
      value.open(name);
      if (name === "f") formula = true;
      if (name === "row") [rowNumber, column, cells] = [Number(attributes.r) || rowNumber + 1, 0, []];
      if (name === "c") [cell, column, formula] = [attributes, columnOf(attributes.r) || column + 1, false];
      if (column > MAX_COLUMNS) throw new Error(`a row has more than ${MAX_COLUMNS} columns`);
    },
    close(name) {
      value.close(name);
      if (name === "c") endCell();
      if (name === "row" && cells.length > 0)
        wanted.add(
          rowNumber,
          Array.from(cells, (item) => item ?? null),
        );
    },
  });
  return { format: "xlsx", sheets: names, sheet: sheet.name, ...wanted.finish("row", lastRow) };
}

function columnOf(reference = ""): number {
  let column = 0;
  for (const letter of /^[A-Z]*/.exec(reference)?.[0] ?? "") column = column * 26 + letter.charCodeAt(0) - 64;
  return column;
}

/** Excel writes a character that XML cannot hold as _x000D_. */
const unescaped = (text: string) =>
  text.replace(/_x([\dA-F]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
