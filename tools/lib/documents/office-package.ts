import { Unzip, UnzipInflate } from "fflate";
import { parser, type Visitor } from "../markup.ts";
import { expansionMeter, slices, TooLarge } from "./expansion.ts";

/** DOCX and XLSX files are ZIP archives of XML parts, which name each other in lists of relationships. */
export function officePackage(bytes: Uint8Array) {
  const meter = expansionMeter();

  /** Streams one part through the visitor, and says whether the archive has it. */
  function visit(path: string, visitor: Visitor): boolean {
    const xml = parser("xml", visitor);
    const decoder = new TextDecoder();
    let found = false;
    let ended = false;
    const archive = new Unzip((file) => {
      if (found || file.name.replaceAll("\\", "/").toLowerCase() !== path.toLowerCase()) return;
      found = true;
      file.ondata = (error, chunk, last) => {
        if (error) throw error;
        meter(chunk);
        xml.write(decoder.decode(chunk, { stream: !last }));
        ended = last;
      };
      file.start();
    });
    archive.register(UnzipInflate);
    try {
      for (const [slice, last] of slices(bytes)) if (!ended) archive.push(slice, last);
      if (found && !ended) throw new Error("it is cut short");
    } catch (error) {
      throw error instanceof TooLarge ? error : new Error(`The file is damaged (${error}).`);
    }
    xml.end();
    return found;
  }

  function read(path: string, visitor: Visitor): void {
    if (!visit(path, visitor)) throw new Error(`The file is damaged: it lacks ${path}.`);
  }

  /** The parts that a part refers to. The package itself is "". */
  function related(path: string) {
    const parts: { id?: string; kind?: string; path: string }[] = [];
    visit(path.replace(/[^/]*$/, "_rels/$&.rels"), {
      open(name, { Id, Type, Target = "", TargetMode }) {
        if (name !== "Relationship" || TargetMode === "External") return;
        const { pathname } = new URL(Target, `file:///${path}`);
        parts.push({ id: Id, kind: Type?.split("/").at(-1), path: decodeURIComponent(pathname.slice(1)) });
      },
    });
    return parts;
  }

  return { read, related, main: related("").find(({ kind }) => kind === "officeDocument")?.path ?? "" };
}

export type OfficePackage = ReturnType<typeof officePackage>;
