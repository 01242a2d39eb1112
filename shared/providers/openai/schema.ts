import type { JsonSchema } from "../../util/json.ts";
import { describeKeywords, hasType, mapSchema, objectRoot, schemaError, without } from "../common/schema.ts";
import { strictSchema } from "./strict-schema.ts";

export function fitSchema(schema: JsonSchema, { strict }: { strict?: boolean }): JsonSchema {
  if (strict && (schema.anyOf || schema.oneOf || schema.allOf)) {
    throw schemaError("#", "OpenAI's strict mode needs one plain object at the root. Nest it, or leave strict off.");
  }
  const root = describeKeywords(objectRoot(schema), ["not", "enum", "const"]);
  if (strict) return strictSchema(root);
  return mapSchema(root.properties ? root : { ...root, properties: {} }, withItems);
}

/** An array needs one schema under `items`, even if that allows anything. */
export function withItems(node: JsonSchema): JsonSchema {
  if (Array.isArray(node.items)) {
    const tuple = { ...without(node, ["additionalItems"]), prefixItems: node.items };
    return withItems({ ...tuple, items: node.additionalItems });
  }
  if (!hasType(node, "array") || typeof node.items === "object") return node;
  if (node.items !== false) return { ...node, items: {} };
  return { maxItems: Array.isArray(node.prefixItems) ? node.prefixItems.length : 0, ...node, items: {} };
}
