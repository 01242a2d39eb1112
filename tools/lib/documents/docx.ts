import type { Excerpt } from "./excerpt.ts";
import type { OfficePackage } from "./office-package.ts";

/** Tracked removals, and the second copy of a text box that is kept for older programs. */
const UNSEEN = new Set(["del", "moveFrom", "Fallback", "tabs", "pPrChange", "tcPrChange"]);
const CHARACTERS = new Map([
  ["tab", "\t"],
  ["br", "\n"],
  ["cr", "\n"],
  ["noBreakHyphen", "-"],
]);
const MAX_COLUMNS = 64;

/** A block is a paragraph (text) or a row of a table (a list of cells). Notes follow the body. */
export function readDocx(file: OfficePackage, wanted: Excerpt) {
  let blocks = 0;
  let unseen = 0;
  let tables = 0;
  let inText = false;
  let text = "";
  let row: string[] = [];
  let span = 1;

  function emit(block: string | string[]) {
    if (block.length > 0 && wanted.wants(++blocks)) wanted.add(blocks, block);
  }

  function take(): string {
    const taken = text.trim();
    text = "";
    return taken;
  }

  const columns = (count = "1") => Math.min(Math.max(Number.parseInt(count, 10) || 0, 0), MAX_COLUMNS);

  function open(name: string, attributes: Record<string, string | undefined>) {
    if (unseen > 0 || UNSEEN.has(name)) unseen++;
    else if (name === "t") inText = true;
    else if (name === "tbl") tables++;
    else if (name === "gridSpan" && tables === 1) span = columns(attributes["w:val"]);
    else if (name === "gridBefore" && tables === 1) row = Array(columns(attributes["w:val"])).fill("");
    else if (/^(foot|end)noteReference$/.test(name)) text += `[${name.replace("Reference", "")} ${attributes["w:id"]}]`;
    else if (/^(foot|end)note$/.test(name) && !attributes["w:type"]) text += `[${name} ${attributes["w:id"]}]`;
    else text += CHARACTERS.get(name) ?? "";
  }

  function close(name: string) {
    if (unseen > 0) unseen--;
    else if (name === "t") inText = false;
    else if (name === "tbl") tables--;
    else if (name === "p" && tables === 0) emit(take());
    else if (name === "p") text += "\n";
    else if (name === "tc" && tables === 1) {
      // A merged cell is followed by blanks, so that the columns stay in line.
      row.push(take(), ...Array(Math.max(span - 1, 0)).fill(""));
      span = 1;
    } else if (name === "tr" && tables === 1) emit(row.splice(0));
  }

  const notes = file.related(file.main).filter(({ kind }) => kind === "footnotes" || kind === "endnotes");
  for (const path of [file.main, ...notes.slice(0, 2).map((part) => part.path)]) {
    file.read(path, {
      open,
      close,
      text: (piece) => {
        if (inText) text += piece;
      },
    });
  }
  return { format: "docx", ...wanted.finish("block", blocks) };
}
