import { readCsv } from "./csv.ts";
import { readDocx } from "./docx.ts";
import { excerpt } from "./excerpt.ts";
import { officePackage } from "./office-package.ts";
import { decode, readText } from "./text.ts";
import { readXlsx } from "./xlsx.ts";

const MAX_MEGABYTES = 20;

interface Options {
  from?: number;
  to?: number;
  sheet?: string;
  encoding?: string;
  separator?: string;
}

/** Goes by what the file holds, since names are often wrong. Only CSV needs its name, or its media type. */
export async function readDocument(file: { name: string; mediaType?: string; bytes: Uint8Array }, options: Options) {
  const { name, mediaType = "", bytes } = file;
  if (bytes.length > MAX_MEGABYTES * 2 ** 20)
    throw new Error(`${name} is larger than the limit of ${MAX_MEGABYTES} MB.`);
  const wanted = excerpt(options.from, options.to);
  const start = String.fromCharCode(...bytes.subarray(0, 32));

  if (/^\W*%PDF-/.test(start)) return (await import("./pdf.ts")).readPdf(bytes, wanted);
  if (start.startsWith("\xd0\xcf\x11\xe0")) {
    throw new Error(
      `${name} has a password, or is in the old XLS or DOC format. Save it as XLSX or DOCX, with no password.`,
    );
  }
  if (start.startsWith("PK\x03\x04")) {
    const office = officePackage(bytes);
    if (/workbook\d*\.xml$/i.test(office.main)) return readXlsx(office, wanted, options.sheet);
    if (/document\d*\.xml$/i.test(office.main)) return readDocx(office, wanted);
    throw new Error(`${name} is an archive, but no XLSX or DOCX file. Save it as one of those.`);
  }

  const text = decode(bytes, options.encoding);
  const table = options.separator || /\.[ct]sv$/i.test(name) || /csv|tab-separated/.test(mediaType);
  return table ? readCsv(text, wanted, options.separator) : readText(text, wanted);
}
