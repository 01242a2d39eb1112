import { isRecord, type JsonSchema, own } from "./json.ts";

/** What a `$ref` points to, if that is a schema in the same document. */
export function targetOf(root: JsonSchema, reference: unknown): JsonSchema | undefined {
  if (typeof reference !== "string" || !/^#(\/|$)/.test(reference)) return undefined;
  const steps = reference.split("/").slice(1);
  const keys = steps.map((step) => decodeURIComponent(step).replaceAll("~1", "/").replaceAll("~0", "~"));
  const target = keys.reduce<unknown>((node, key) => own(node as JsonSchema | undefined, key), root);
  return isRecord(target) ? target : undefined;
}

/** A schema together with the keywords of its `$ref`. */
export const resolved = (schema: unknown, root: JsonSchema): JsonSchema =>
  isRecord(schema) ? { ...targetOf(root, schema.$ref), ...schema } : {};
