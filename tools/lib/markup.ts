import { Parser } from "htmlparser2";

const MAX_DEPTH = 2000;

export type Attributes = Record<string, string | undefined>;

export interface Visitor {
  open(name: string, attributes: Attributes): void;
  text?(text: string): void;
  close?(name: string): void;
}

/** A parser that builds no tree. The names of elements lose their prefixes. */
export function parser(language: "html" | "xml", { open, text, close }: Visitor): Parser {
  const local = (name: string) => name.slice(name.indexOf(":") + 1);
  let depth = 0;
  const onopentag = (name: string, attributes: Attributes) => {
    // The parser's work for each tag grows with the depth.
    if (++depth > MAX_DEPTH) throw new Error(`The document nests deeper than ${MAX_DEPTH} levels.`);
    open(local(name), attributes);
  };
  const onclosetag = (name: string) => {
    depth--;
    close?.(local(name));
  };
  return new Parser({ onopentag, ontext: text, onclosetag }, { xmlMode: language === "xml" });
}
