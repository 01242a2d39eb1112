import { isRecord, type JsonSchema, own, sameJson } from "../../util/json.ts";
import { resolveRef } from "../common/schema.ts";

/** Strict mode has no optional properties. This alternative stands for "left out", and tells that null from a real one. */
export const leftOut = { type: "null", description: "Not given" };

/** The arguments of a strict call, without the nulls that stand for properties left out. */
export function withoutPlaceholders(text: string, root: JsonSchema): string {
  if (!text.includes("null")) return text;
  try {
    return JSON.stringify(restore(JSON.parse(text), root, root));
  } catch {
    // The round tells the model what is wrong with the text.
    return text;
  }
}

function restore(value: unknown, schema: unknown, root: JsonSchema): unknown {
  if (typeof value !== "object" || value === null) return value;
  const branch = alternatives(schema, root).find((candidate) => describes(candidate, value, root));
  if (!branch) return value;
  if (Array.isArray(value)) return value.map((item) => restore(item, branch.items, root));
  const kept = Object.entries(value).filter(([name, child]) => child !== null || !isOptional(property(branch, name)));
  return Object.fromEntries(kept.map(([name, child]) => [name, restore(child, property(branch, name), root)]));
}

const property = (schema: JsonSchema, name: string) =>
  isRecord(schema.properties) ? own(schema.properties, name) : undefined;

const isOptional = (schema: unknown) =>
  isRecord(schema) && Array.isArray(schema.anyOf) && sameJson(schema.anyOf.at(-1), leftOut);

/** Tells the members of a union apart by their property names, and by what each property admits. */
function describes(schema: JsonSchema, value: object, root: JsonSchema): boolean {
  if (!admits(schema, value)) return false;
  const fits = (child: unknown, item: unknown) => alternatives(child, root).some((option) => admits(option, item));
  if (Array.isArray(value)) return value.every((item) => fits(schema.items, item));
  return Object.entries(value).every(([name, child]) => fits(property(schema, name), child));
}

/** Whether a schema's own `type`, `const` and `enum` allow a value. */
export function admits(schema: JsonSchema, value: unknown): boolean {
  if ("const" in schema && !sameJson(schema.const, value)) return false;
  if (Array.isArray(schema.enum) && !schema.enum.some((member) => sameJson(member, value))) return false;
  if (schema.type === undefined) return true;
  const types = [schema.type].flat();
  if (value === null) return types.includes("null");
  if (Array.isArray(value)) return types.includes("array");
  return types.includes(typeof value) || (Number.isInteger(value) && types.includes("integer"));
}

/** The plain schemas that a schema stands for, through its references and unions. */
export function alternatives(schema: unknown, root: JsonSchema, seen = new Set<unknown>()): JsonSchema[] {
  if (!isRecord(schema) || seen.has(schema)) return [];
  seen.add(schema);
  if (typeof schema.$ref === "string") return alternatives(resolveRef(root, schema.$ref, "#"), root, seen);
  const union = schema.anyOf ?? schema.oneOf;
  return Array.isArray(union) ? union.flatMap((member) => alternatives(member, root, seen)) : [schema];
}
