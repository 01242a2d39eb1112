import type { JsonSchema } from "../../util/json.ts";
import { hasType, without } from "./schema.ts";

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
