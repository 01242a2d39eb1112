import { type Attributes, parser } from "../markup.ts";

const UNSEEN = /^(script|style|template|svg|iframe|select|nav|title)$/;
const BLOCK =
  /^(p|div|section|article|main|header|footer|aside|h[1-6]|[uod]l|table|caption|blockquote|pre|figure|figcaption|form|hr|details|summary|address)$/;
const LINE = /^(br|li|tr|dt|dd)$/;

/** What a reader sees, with headings, lists, table cells and links marked as in Markdown. */
export function htmlToText(html: string, page: URL): { title: string; text: string } {
  const open: { name: string; unseen: boolean; literal: boolean; link?: string }[] = [];
  const pieces: string[] = [];
  let base = page;
  let title = "";
  // White space and marks wait for text to follow them, so that empty elements leave nothing.
  let gap = "";
  let mark = "";
  const widen = (wanted: string) => {
    const order = ["", " ", "\n", "\n\n"];
    if (order.indexOf(wanted) > order.indexOf(gap)) gap = wanted;
  };

  function write(text: string) {
    pieces.push(pieces.length > 0 ? gap : "", mark, text);
    gap = mark = "";
  }

  function writeWords(text: string) {
    if (/^\s/.test(text)) widen(" ");
    if (text.trim()) write(text.trim().replace(/\s+/g, " "));
    if (/\s$/.test(text)) widen(" ");
  }

  function enter(name: string, attributes: Attributes) {
    const parent = open.at(-1);
    const unseen = parent?.unseen || UNSEEN.test(name) || attributes.hidden !== undefined;
    const target = attributes.href?.startsWith("#") ? null : attributes.href && URL.parse(attributes.href, base);
    const link = name === "a" && target && /^(https?|mailto):$/.test(target.protocol) ? target.href : undefined;
    open.push({ name, unseen, literal: parent?.literal || name === "pre", link });
    if (name === "base" && target) base = target;
    if (unseen) return;
    if (BLOCK.test(name)) widen("\n\n");
    if (LINE.test(name)) widen("\n");
    if (name === "li") mark = "- ";
    if (/^h[1-6]$/.test(name)) mark = `${"#".repeat(Number(name[1]))} `;
    if (name === "td" || name === "th") writeWords(" | ");
    if (name === "sup") mark += "^";
    if (name === "del" || name === "s") mark += "~~";
    if (link) mark += "[";
    if (name === "img" && attributes.alt) writeWords(` ${attributes.alt} `);
  }

  function leave(name: string) {
    const element = open.pop();
    if (element?.unseen) return;
    const end = element?.link ? `](${element.link})` : name === "del" || name === "s" ? "~~" : "";
    if (end && !mark) pieces.push(end);
    else if (end || name === "sup") mark = mark.replace(/(\[|~~|\^)$/, "");
    if (name === "li" || /^h[1-6]$/.test(name)) mark = "";
    if (BLOCK.test(name)) widen("\n\n");
  }

  parser("html", {
    open: enter,
    close: leave,
    text(text) {
      const element = open.at(-1);
      if (element?.name === "title" && !open.at(-2)?.unseen) title += text;
      if (!element?.unseen) (element?.literal ? write : writeWords)(text);
    },
  }).end(html);
  return { title: title.trim(), text: pieces.join("") };
}
