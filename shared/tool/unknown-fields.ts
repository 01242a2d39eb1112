import { isRecord, type JsonSchema, own } from "../util/json.ts";
import { targetOf } from "../util/json-schema.ts";

export interface Fault {
  path: PropertyKey[];
  message: string;
}

const records = (list: unknown): JsonSchema[] => (Array.isArray(list) ? list.filter(isRecord) : []);
const recordOr = (value: unknown): JsonSchema => (isRecord(value) ? value : {});

/**
 * The fields of a value that its schema does not name. Validators drop or ignore them, and a tool would then run
 * without an argument that the model believes it gave. An object that lists no properties at all is free-form.
 */
export function unknownFields(root: JsonSchema, whole: unknown): Fault[] {
  const faults: Fault[] = [];

  /** The schema, and all that it refers to or combines that may apply to the value. */
  function expand(schema: JsonSchema, value: unknown, seen: JsonSchema[] = []): JsonSchema[] {
    if (seen.includes(schema)) return [];
    const within = (inner: JsonSchema) => expand(inner, value, [...seen, schema]);
    const dependent = Object.values({ ...recordOr(schema.dependencies), ...recordOr(schema.dependentSchemas) });
    const combined = records([targetOf(root, schema.$ref), schema.then, schema.else, ...dependent]);
    const branches = [...records(schema.anyOf), ...records(schema.oneOf)].map(within);
    const fitting = branches.filter((branch) => branch.every((part) => mayFit(part, value)));
    const base = [schema, ...[...combined, ...records(schema.allOf)].flatMap(within)];
    const open = isRecord(value) && !base.some(listsFields) && fitting.some((branch) => !branch.some(listsFields));
    return open ? [] : [...base, ...(fitting.length > 0 ? fitting : branches).flat()];
  }

  function visit(schemas: JsonSchema[], value: unknown, path: PropertyKey[]): void {
    if (typeof value !== "object" || value === null || schemas.length === 0) return;
    const applying = expand({ anyOf: schemas }, value);
    if (Array.isArray(value)) {
      for (const [i, item] of value.entries()) visit(records(applying.map((s) => itemOf(s, i))), item, [...path, i]);
      return;
    }
    for (const [key, child] of Object.entries(value)) {
      const admitting = applying.flatMap((schema) => fieldOf(schema, key));
      if (admitting.length > 0) visit(records(admitting), child, [...path, key]);
      else if (applying.some(listsFields)) faults.push({ path: [...path, key], message: unknownAmong(applying) });
    }
  }

  visit([root], whole, []);
  return faults;
}

const listsFields = (schema: JsonSchema) =>
  "properties" in schema || "patternProperties" in schema || "additionalProperties" in schema;

function unknownAmong(schemas: JsonSchema[]): string {
  const known = new Set(schemas.flatMap((schema) => Object.keys(recordOr(schema.properties))));
  return known.size > 0
    ? `Unknown field. The fields here are: ${[...known].join(", ")}`
    : "Unknown field. Give none here";
}

function fieldOf(schema: JsonSchema, key: string): unknown[] {
  const patterns = Object.entries(recordOr(schema.patternProperties));
  const matching = patterns.flatMap(([pattern, field]) => (new RegExp(pattern, "u").test(key) ? [field] : []));
  const named = own(recordOr(schema.properties), key);
  if (named !== undefined) return [named, ...matching];
  if (matching.length > 0) return matching;
  const rest = schema.additionalProperties ?? schema.unevaluatedProperties;
  if (rest !== undefined) return rest ? [rest] : [];
  return Array.isArray(schema.required) && schema.required.includes(key) ? [true] : [];
}

function itemOf({ prefixItems, items, additionalItems }: JsonSchema, index: number): unknown {
  if (Array.isArray(items)) return items[index] ?? additionalItems;
  return (Array.isArray(prefixItems) ? prefixItems[index] : undefined) ?? items;
}

/** False for a branch of a union that is plainly not the one meant: another type, another tag, or a missing field. */
function mayFit(schema: JsonSchema, value: unknown): boolean {
  if (schema.type && ![schema.type].flat().includes(Array.isArray(value) ? "array" : "object")) return false;
  if (!isRecord(value)) return true;
  if (Array.isArray(schema.required) && !schema.required.every((key) => Object.hasOwn(value, key))) return false;
  return Object.entries(recordOr(schema.properties)).every(([key, field]) => {
    const tags = isRecord(field) && ("const" in field ? [field.const] : field.enum);
    return !Array.isArray(tags) || typeof value[key] === "object" || !(key in value) || tags.includes(value[key]);
  });
}
