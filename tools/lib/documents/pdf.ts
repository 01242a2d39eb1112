import { Buffer } from "node:buffer";
import { Unzlib } from "fflate";
import { getDocumentProxy } from "unpdf";
import type { Excerpt } from "./excerpt.ts";
import { expansionMeter, slices, TooLarge } from "./expansion.ts";

export async function readPdf(bytes: Uint8Array, wanted: Excerpt) {
  checkExpansion(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  // PDF.js takes over the buffer that it is given.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch((error: Error) => {
    throw new Error(
      error.name === "PasswordException" ? "The PDF needs a password." : `The PDF is damaged (${error.message})`,
    );
  });
  try {
    for (let number = 1; number <= pdf.numPages; number++) {
      if (!wanted.wants(number)) continue;
      const { items } = await (await pdf.getPage(number)).getTextContent();
      let text = "";
      let fontSize = 0;
      for (const item of items) {
        if (!("str" in item)) continue;
        fontSize = item.height || fontSize;
        // A PDF knows no tables. A gap wider than a letter is high is most often the one between two columns.
        text += (item.str === " " && item.width > fontSize ? "\t" : item.str) + (item.hasEOL ? "\n" : "");
      }
      wanted.add(number, text.trim() || { note: "This page has no text that can be read. It may be a scan." });
    }
    return { format: "pdf", ...wanted.finish("page", pdf.numPages) };
  } finally {
    await pdf.loadingTask.destroy();
  }
}

/** PDF.js inflates without a limit, so the streams are measured first. It never opens pictures for their text. */
function checkExpansion(file: Buffer): void {
  const meter = expansionMeter();
  for (let end = 0, start = file.indexOf("stream"); start >= 0; start = file.indexOf("stream", end)) {
    const dictionary = file.toString("latin1", Math.max(end, start - 1000), start);
    const close = file.indexOf("endstream", start);
    end = close < 0 ? file.length : close + "endstream".length;
    if (/\/Subtype\s*\/Image/.test(dictionary)) continue;
    const data = start + "stream".length;
    const inflater = new Unzlib(meter);
    try {
      for (const [slice] of slices(file.subarray(data + (file[data] === 13 && file[data + 1] === 10 ? 2 : 1), end)))
        inflater.push(slice);
    } catch (error) {
      // Any other error means that the stream is not deflated.
      if (error instanceof TooLarge) throw error;
    }
  }
}
