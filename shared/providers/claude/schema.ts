import type { JsonSchema } from "../../util/json.ts";
import {
  describeKeywords,
  findRecursion,
  hasType,
  mapSchema,
  objectRoot,
  schemaError,
  without,
} from "../common/schema.ts";

const legalKey = /^[\w.-]{1,64}$/;
export const mostOptional = 24;
const formats = /^(date-time|time|date|duration|email|hostname|uri|ipv4|ipv6|uuid)$/;
const notEnforced = `minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength pattern minItems
  maxItems uniqueItems contains minProperties maxProperties propertyNames dependentRequired not if then else`.split(
  /\s+/,
);

export function fitSchema(schema: JsonSchema, { strict }: { strict?: boolean } = {}): JsonSchema {
  const fitted = objectRoot(mapSchema(schema, currentDraft));
  const illegal = Object.keys(fitted.properties ?? {}).find((key) => !legalKey.test(key));
  if (illegal !== undefined) {
    throw schemaError(`#/properties/${illegal}`, "Claude takes names of up to 64 letters, digits, _ . and - only.");
  }
  return strict ? strictSchema(fitted) : fitted;
}

/** The API checks schemas against draft 2020-12, where older tuples and bounds are invalid. */
function currentDraft(node: JsonSchema): JsonSchema {
  let next = node;
  if (Array.isArray(node.items)) {
    next = { ...without(node, ["additionalItems"]), prefixItems: node.items, items: node.additionalItems ?? true };
  }
  for (const [exclusive, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (node[exclusive] === false) next = without(next, [exclusive]);
    if (node[exclusive] === true) next = { ...without(next, [bound]), [exclusive]: node[bound] };
  }
  return next;
}

/** The part of JSON Schema that Claude can be held to while it writes. */
export function strictSchema(schema: JsonSchema): JsonSchema {
  const recursion = findRecursion(schema);
  if (recursion) throw schemaError(recursion, "a strict schema cannot be recursive.");
  if (countOptional(schema) > mostOptional)
    throw schemaError("#", `a strict schema has at most ${mostOptional} optional fields.`);
  return mapSchema(schema, (node, path) => {
    if (node.prefixItems || Array.isArray(node.items)) throw schemaError(path, "a strict schema cannot hold a tuple.");
    if (hasType(node, "array") && !node.items) throw schemaError(path, "a strict array must say what its items are.");
    if (!["type", "$ref", "anyOf", "oneOf", "allOf", "enum", "const"].some((keyword) => keyword in node)) {
      throw schemaError(path, "every value of a strict schema needs a type.");
    }
    const unknownFormat = typeof node.format === "string" && !formats.test(node.format);
    let next = describeKeywords(node, unknownFormat ? [...notEnforced, "format"] : notEnforced);
    if (next.oneOf && !next.anyOf) next = { ...without(next, ["oneOf"]), anyOf: next.oneOf };
    if (!hasType(node, "object")) return next;
    if (node.additionalProperties === false && !node.patternProperties) return next;
    if (node.additionalProperties || node.patternProperties || !node.properties) {
      throw schemaError(path, "a strict object must list all its properties.");
    }
    return { ...next, additionalProperties: false };
  });
}

export function countOptional(schema: JsonSchema): number {
  let count = 0;
  mapSchema(schema, (node) => {
    const required = [node.required].flat();
    count += Object.keys(node.properties ?? {}).filter((key) => !required.includes(key)).length;
    return node;
  });
  return count;
}
