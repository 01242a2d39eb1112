import { defineTool, parameter } from "toolround";
import { readDocument } from "../lib/documents/read-document.ts";
import { cleanPath, diskOf, readAttached, readStored } from "../lib/files.ts";

export default defineTool({
  description:
    "Read the text and tables of a PDF, Word (DOCX), Excel (XLSX), CSV or text document, attached or stored. " +
    "Gives its pages, rows, blocks or lines by number, without the empty ones. When `next` is set, read on from there.",
  examples: ["Summarize the attached PDF", "What is in this spreadsheet?", "Read page 3 of the contract"],
  parameters: {
    attachment: parameter("The name of a file in this conversation.", { required: false }),
    path: parameter("Or the path of a stored file.", { required: false }),
    from: parameter("The first page, row, block or line to read.", { type: "integer", required: false, minimum: 1 }),
    to: parameter("The last one.", { type: "integer", required: false, minimum: 1 }),
    sheet: parameter("For XLSX: the sheet's name. Defaults to the first.", { required: false }),
    separator: parameter("For CSV: the character between cells, if it was judged wrongly.", {
      required: false,
      minLength: 1,
      maxLength: 1,
    }),
    encoding: parameter("For CSV and text that is not UTF-8, such as windows-1252 or utf-16.", { required: false }),
  },
  idempotent: true,
  async execute({ attachment, path, ...options }, context) {
    if (attachment && !path) return readDocument(await readAttached(context, attachment), options);
    if (attachment || !path) throw new Error('Give either "attachment" or "path".');
    return readDocument({ name: path, bytes: await readStored(diskOf(context), cleanPath(path)) }, options);
  },
});
