import { ts } from "ts-morph";
import type { JsonSchema } from "../../../shared/util/json.ts";
import { bindingsOf, commentOn, objectOf, paramTagOn } from "./field-notes.ts";
import { Uninferable } from "./type-schema.ts";

/** Without types, each destructured name is a string, and optional if it has a default. */
export function schemaOfUntyped(parameter: ts.ParameterDeclaration): JsonSchema {
  if (ts.isObjectBindingPattern(parameter.name)) return schemaOfPattern(parameter.name, []);
  if (isUnused(parameter)) return objectOf([]);
  throw new Uninferable(
    `"${parameter.name.getText()}" has no type. Give it one, destructure it, or declare "parameters".`,
    parameter,
  );

  function schemaOfPattern(pattern: ts.BindingName, path: string[]): JsonSchema {
    if (ts.isIdentifier(pattern)) return { type: "string" };
    if (ts.isArrayBindingPattern(pattern)) return { type: "array", items: { type: "string" } };
    const fields = [...bindingsOf(pattern)].map(([name, element]) => {
      const { initializer } = element;
      const schema = {
        ...schemaOfPattern(element.name, [...path, name]),
        description: commentOn(element) ?? paramTagOn(parameter, [...path, name]),
        default: initializer && ts.isStringLiteralLike(initializer) ? initializer.text : undefined,
      };
      return { name, schema, required: !initializer };
    });
    return objectOf(
      fields,
      pattern.elements.some((element) => element.dotDotDotToken) ? { type: "string" } : undefined,
    );
  }
}

/** As `_` is in `(_, context) => …`. */
export function isUnused({ name, parent }: ts.ParameterDeclaration): boolean {
  if (!ts.isIdentifier(name) || !("body" in parent)) return false;
  const mentions = (node: ts.Node): boolean =>
    ts.isIdentifier(node) ? node !== name && node.text === name.text : !!node.forEachChild(mentions);
  return !mentions(parent);
}
