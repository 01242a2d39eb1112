import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";
import { nestsDeeperThan } from "../../../../../shared/util/json.ts";
import { Link } from "./basics.tsx";
import { revealOverrides } from "./format.ts";

// Tokens become elements and never HTML, so whatever has no case here stays text.

const longestMarkdown = 50_000;
const mostCells = 50_000;
const deepest = 100;

export function Markdown({ text }: { text: string }) {
  return useMemo(
    () => (
      <div class="prose" dir="auto">
        {parse(revealOverrides(text))}
      </div>
    ),
    [text],
  );
}

function parse(text: string): ComponentChildren {
  const tokens = lex(text);
  return tokens && !nestsDeeperThan(tokens, deepest) ? show(tokens) : <p class="verbatim">{text}</p>;
}

/** Gives nothing for a text that would stall the page or overflow the stack. */
function lex(text: string): Token[] | undefined {
  if (text.length > longestMarkdown) return undefined;
  // Each short row of a table is filled up to the widest.
  const lines = text.split("\n");
  if (lines.some((line) => line.split("|").length * lines.length > mostCells)) return undefined;
  try {
    return Lexer.lex(text, { gfm: true, breaks: true });
  } catch {
    return undefined;
  }
}

const show = (tokens: Token[]): ComponentChildren => (tokens as MarkedToken[]).map(showToken);

function showToken(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "paragraph":
      return <p>{show(token.tokens)}</p>;
    case "heading":
      // A reply's headings are no part of the page's outline.
      return <p class="heading">{show(token.tokens)}</p>;
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return h(token.type, {}, show(token.tokens));
    case "br":
    case "hr":
      return h(token.type, {});
    case "text":
      return token.tokens ? show(token.tokens) : token.text;
    case "escape":
      return token.text;
    case "codespan":
      return <code>{token.text}</code>;
    case "code":
      return <pre>{token.text}</pre>;
    case "list": {
      const items = token.items.map((item) => <li>{show(item.tokens)}</li>);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case "link":
      return <Link to={token.href}>{show(token.tokens)}</Link>;
    case "image":
      // Fetching it would tell another host whatever the model put in the address.
      return <Link to={token.href}>[Image: {token.text || "untitled"}]</Link>;
    case "table":
      return (
        <table>
          <thead>{tableRow(token.header)}</thead>
          <tbody>{token.rows.map(tableRow)}</tbody>
        </table>
      );
    case "space":
      return null;
    default:
      return <span class="verbatim">{token.raw}</span>;
  }
}

const tableRow = (cells: Tokens.TableCell[]) => (
  <tr>{cells.map(({ header, align, tokens }) => h(header ? "th" : "td", { class: align }, show(tokens)))}</tr>
);
