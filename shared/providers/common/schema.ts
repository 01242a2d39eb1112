import { isRecord, type JsonSchema } from "../../util/json.ts";
import { targetOf } from "../../util/json-schema.ts";

const holdsSchemas = new Set(
  `items prefixItems additionalItems unevaluatedItems contains additionalProperties unevaluatedProperties propertyNames
  anyOf oneOf allOf not if then else`.split(/\s+/),
);
const holdsNamedSchemas = new Set(["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"]);

type Change = (node: JsonSchema, path: string) => JsonSchema;

/**
 * Applies `change` to every schema in a document, innermost first. Paths read `#/properties/city`.
 * Whatever does not change stays the same object, the root included.
 */
export function mapSchema(schema: JsonSchema, change: Change, path = "#"): JsonSchema {
  const visit = (node: unknown, at: string) => (isRecord(node) ? mapSchema(node, change, at) : node);
  const inner = mapValues(schema, (value, keyword) => {
    const isGroup = Array.isArray(value)
      ? holdsSchemas.has(keyword)
      : isRecord(value) && holdsNamedSchemas.has(keyword);
    if (isGroup) return mapValues(value as object, (node, name) => visit(node, `${path}/${keyword}/${name}`));
    return holdsSchemas.has(keyword) ? visit(value, `${path}/${keyword}`) : value;
  });
  return change(inner, path);
}

function mapValues<T extends object>(source: T, map: (value: unknown, key: string) => unknown): T {
  const before = Object.entries(source);
  const after = before.map(([key, value]) => [key, map(value, key)] as const);
  if (after.every(([, value], i) => value === before[i]?.[1])) return source;
  return (Array.isArray(source) ? after.map(([, value]) => value) : Object.fromEntries(after)) as T;
}

export const schemaError = (path: string, problem: string): Error => new Error(`At ${path}: ${problem}`);

export const hasType = (node: JsonSchema, type: string): boolean => [node.type].flat().includes(type);

export function without(node: JsonSchema, keywords: readonly string[]): JsonSchema {
  if (!keywords.some((keyword) => keyword in node)) return node;
  return Object.fromEntries(Object.entries(node).filter(([keyword]) => !keywords.includes(keyword)));
}

/** Tells the model in words what a dialect has no keyword for. Arguments are checked against the full schema anyway. */
export function describeKeywords(node: JsonSchema, keywords: readonly string[]): JsonSchema {
  const moved = Object.entries(node).filter(([keyword]) => keywords.includes(keyword));
  if (moved.length === 0) return node;
  const rule = `Must also satisfy ${JSON.stringify(Object.fromEntries(moved))}`;
  return { ...without(node, keywords), description: node.description ? `${node.description}\n${rule}` : rule };
}

/** The schema that a `$ref` at `path` points to. */
export function resolveRef(root: JsonSchema, ref: string, path: string): JsonSchema {
  const found = targetOf(root, ref);
  if (!found) throw schemaError(path, `${ref} points to nothing in this schema.`);
  return found;
}

/** The path of a `$ref` that leads back to itself, if there is one. */
export function findRecursion(root: JsonSchema): string | undefined {
  const finished = new Set<string>();
  let found: string | undefined;
  const follow = (target: JsonSchema, trail: string[]) => {
    const look: Change = (node, path) => {
      const ref = node.$ref;
      if (typeof ref !== "string" || finished.has(ref)) return node;
      if (trail.includes(ref)) found ??= path;
      else follow(resolveRef(root, ref, path), [...trail, ref]);
      finished.add(ref);
      return node;
    };
    mapSchema(target, look, trail.at(-1));
  };
  follow(root, ["#"]);
  return found;
}

const combinators = ["anyOf", "oneOf", "allOf"];

/**
 * APIs want a plain object at the root. The root of a union gets the properties of all its branches,
 * and a description that spells out how they go together.
 */
export function objectRoot(schema: JsonSchema): JsonSchema {
  if (schema.type === "object" && !["$ref", ...combinators].some((keyword) => keyword in schema)) return schema;
  const properties = new Map<string, Map<string, unknown>>();
  const seen = new Set<JsonSchema>();
  const collect = (node: unknown, path: string) => {
    if (!isRecord(node) || seen.has(node)) return;
    seen.add(node);
    if (node.type !== undefined && !hasType(node, "object")) throw schemaError(path, "the root must be an object.");
    for (const [name, property] of Object.entries(node.properties ?? {})) {
      properties.set(name, (properties.get(name) ?? new Map()).set(JSON.stringify(property), property));
    }
    if (typeof node.$ref === "string") collect(resolveRef(schema, node.$ref, path), node.$ref);
    for (const keyword of combinators) {
      for (const [i, branch] of [node[keyword]].flat().entries()) collect(branch, `${path}/${keyword}/${i}`);
    }
  };
  const root =
    typeof schema.$ref === "string"
      ? { ...resolveRef(schema, schema.$ref, "#"), ...without(schema, ["$ref"]) }
      : schema;
  collect(root, "#");
  const merged = [...properties].map(([name, forms]) => {
    const anyOf = [...forms.values()];
    return [name, anyOf.length === 1 ? anyOf[0] : { anyOf }];
  });
  return {
    ...describeKeywords(root, ["$ref", ...combinators]),
    type: "object",
    properties: Object.fromEntries(merged),
  };
}
