import type { Excerpt } from "./excerpt.ts";

/** The text of a file, with a line feed for every line ending. */
export function decode(bytes: Uint8Array, encoding = "utf-8"): string {
  const decoder = new TextDecoder(encoding, { fatal: true });
  try {
    const text = decoder.decode(bytes);
    if (!text.includes("\0") && !text.startsWith("\ufffe")) return text.replace(/\r\n?/g, "\n");
  } catch {}
  throw new Error(
    `The file is not ${encoding} text. If it is text, give its encoding: Excel saves "Unicode Text" as utf-16, ` +
      "and CSV in western languages as windows-1252.",
  );
}

export function readText(text: string, wanted: Excerpt) {
  let number = 0;
  for (const [line] of text.matchAll(/[^\n]*\n|[^\n]+/g)) {
    if (wanted.wants(++number) && line !== "\n") wanted.add(number, line.replace("\n", ""));
  }
  return { format: "text", ...wanted.finish("line", number) };
}
