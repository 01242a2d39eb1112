import { type ESTree, parseSync, Visitor, type VisitorObject } from "rolldown/utils";

export interface Edit {
  at: ESTree.Span;
  change(text: string): string;
}

/** A mistake in the code is left for the bundler to report. */
export const parse = (code: string, path: string): ESTree.Program =>
  parseSync(path, code, { sourceType: "unambiguous", preserveParens: false }).program;

export const visit = (program: ESTree.Program, visitor: VisitorObject): void => new Visitor(visitor).visit(program);

/** Stands for a part of a string that is only known at run time. */
export const unknownText = "\0";

/** The value of an expression that makes a string, as far as it is written out. */
export function textOf(node: ESTree.Node): string {
  if (node.type === "Literal") return String(node.value);
  if (node.type === "BinaryExpression" && node.operator === "+") return textOf(node.left) + textOf(node.right);
  return node.type === "TemplateLiteral" ? node.quasis.map(({ value }) => value.cooked).join(unknownText) : unknownText;
}

/** A plugin's result. Each edit must keep the number of lines, so that stack traces need no map. One inside another is skipped. */
export function edited(code: string, edits: Edit[]): { code: string; map: null } {
  let [done, rest] = ["", 0];
  for (const { at, change } of edits.toSorted((a, b) => a.at.start - b.at.start)) {
    if (at.start < rest) continue;
    done += code.slice(rest, at.start) + change(code.slice(at.start, at.end));
    rest = at.end;
  }
  return { code: done + code.slice(rest), map: null };
}

export const lineBreaksIn = (text: string): string => text.replace(/[^\n]/g, "");
