import Papa from "papaparse";
import type { Excerpt } from "./excerpt.ts";

/** The comma comes last, and so loses a tie: it is also the decimal mark of those who use the others. */
const SEPARATORS = ["\t", ";", "|", ","];
const SAMPLE_CHARACTERS = 100_000;

/** Cells stay text, and no row is taken for the header, so titles, 007 and 1.234,5 arrive as they were written. */
export function readCsv(source: string, wanted: Excerpt, given?: string) {
  const [hint = "", declared] = /^"?sep=(.)"?\n/i.exec(source) ?? [];
  const text = source.slice(hint.length);
  const separator = given ?? declared ?? separatorOf(text.slice(0, SAMPLE_CHARACTERS));
  let number = 0;
  let lastRow = 0;
  Papa.parse<string[]>(text, {
    delimiter: separator,
    newline: "\n",
    fastMode: false,
    step({ data: cells, errors }) {
      number++;
      if (errors.length > 0)
        throw new Error(`Row ${number} has a quote that is never closed, or text after a closing quote.`);
      if (!cells.some((cell) => cell.trim())) return;
      // In `a, "b, c"` the quotes are plain text by the standard, and the cell would be split without a word.
      if (cells.some((cell) => /^ +"[^"]*$/.test(cell)))
        throw new Error(`Row ${number} has a space between a separator and an opening quote.`);
      lastRow = number;
      if (wanted.wants(number)) wanted.add(number, cells);
    },
  });
  return { format: "csv", separator, ...wanted.finish("row", lastRow) };
}

/** The separator that splits the most rows into the same number of cells. Titles and notes are outvoted. */
function separatorOf(sample: string): string {
  let best = { separator: ",", rows: 0 };
  for (const separator of SEPARATORS) {
    const { data } = Papa.parse<string[]>(sample, { delimiter: separator, newline: "\n", skipEmptyLines: true });
    const byWidth = Map.groupBy(
      data.filter((cells) => cells.length > 1),
      (cells) => cells.length,
    );
    const rows = Math.max(0, ...Array.from(byWidth.values(), (group) => group.length));
    // In a file of one column, a stray mark splits a few rows and no more.
    if (rows > best.rows && 3 * rows >= data.length) best = { separator, rows };
  }
  return best.separator;
}
