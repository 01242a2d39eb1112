import type { JsonSchema } from "../../util/json.ts";
import { withItems } from "../common/array-schema.ts";
import { describeKeywords, mapSchema, objectRoot, without } from "../common/schema.ts";

export const fitSchema = (schema: JsonSchema, _options: { strict?: boolean }): JsonSchema =>
  inDialect(objectRoot(schema));

/** Gemini takes JSON Schema, but reads only a part of it. */
export const inDialect = (schema: JsonSchema): JsonSchema =>
  mapSchema(schema, (node) => loneReference(plainEnum(withItems(node))));

/** It has no `const`, and its `enum` holds only strings and numbers. */
function plainEnum(node: JsonSchema): JsonSchema {
  const values = "const" in node ? [node.const] : node.enum;
  if (!Array.isArray(values)) return node;
  if (!values.every((value) => typeof value === "string" || typeof value === "number")) {
    return describeKeywords(node, ["const", "enum"]);
  }
  return "const" in node ? { ...without(node, ["const"]), enum: values } : node;
}

/** Only keywords that start with `$` may stand beside `$ref`. */
function loneReference(node: JsonSchema): JsonSchema {
  if (!node.$ref || Object.keys(node).every((keyword) => keyword.startsWith("$"))) return node;
  if (node.anyOf) return describeKeywords(node, ["$ref"]);
  return { ...without(node, ["$ref"]), anyOf: [{ $ref: node.$ref }] };
}
