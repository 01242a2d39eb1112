import { ts } from "ts-morph";
import type { JsonSchema } from "../../../shared/util/json.ts";

/** The doc comment before a node. The compiler's own reading drops one that shares a line with what precedes it. */
export function commentOn(node: ts.Node): string | undefined {
  const file = node.getSourceFile().text;
  const trivia = file.slice(node.getFullStart(), node.getStart());
  const last = [...trivia.matchAll(/\/\*\*(.*?)\*\//gs)].at(-1);
  // In `a: string; /** … */` with the next field on a new line, the comment is about `a`.
  const trails =
    last &&
    file[node.getFullStart() - 1] !== "{" &&
    !trivia.slice(0, last.index).includes("\n") &&
    trivia.slice(last.index + last[0].length).includes("\n");
  return trails ? undefined : tidy(last?.[1]?.replace(/^\s*\*/gm, "").split(/(?:^|\s)@\w/)[0]);
}

/** Joins a comment's lines, however the file ends them. */
export const tidy = (text: string | undefined): string | undefined => text?.replace(/\s+/g, " ").trim() || undefined;

/** What `@param args.city The city` or `@param city The city`, above the function, says of a field. */
export function paramTagOn(parameter: ts.ParameterDeclaration, path: string[]): string | undefined {
  const tags = ts.getJSDocTags(parameter.parent).filter(ts.isJSDocParameterTag);
  const tag = tags.find(({ name }) => [name.getText(), name.getText().replace(/^\w+\./, "")].includes(path.join(".")));
  return tidy(ts.getTextOfJSDocComment(tag?.comment)?.replace(/^- /, ""));
}

/** The elements of a destructuring pattern, by the field that each reads. */
export function bindingsOf(pattern: ts.BindingName | undefined): Map<string, ts.BindingElement> {
  const elements = pattern && ts.isObjectBindingPattern(pattern) ? pattern.elements : [];
  const named = elements.filter((element) => !element.dotDotDotToken);
  return new Map(
    named.map((element) => [(element.propertyName ?? element.name).getText().replace(/^["']|["']$/g, ""), element]),
  );
}

export interface Field {
  name: string;
  schema: JsonSchema;
  required: boolean;
}

export function objectOf(fields: Field[], rest?: JsonSchema): JsonSchema {
  const required = fields.flatMap((field) => (field.required ? field.name : []));
  return {
    type: "object",
    ...((fields.length > 0 || !rest) && {
      properties: Object.fromEntries(fields.map(({ name, schema }) => [name, schema])),
    }),
    ...(required.length > 0 && { required }),
    ...(rest && { additionalProperties: rest }),
  };
}
