import { dereference, type Schema } from "@cfworker/json-schema";
import type { JsonSchema } from "../../shared/util/json.ts";
import { suggest } from "./suggest.ts";

const typeNames = ["string", "number", "integer", "boolean", "array", "object", "null"];

export function checkIsObject(schema: JsonSchema): void {
  const implied =
    schema.type === undefined && ["properties", "anyOf", "oneOf", "allOf", "$ref"].some((key) => key in schema);
  if (schema.type !== "object" && !implied) throw new Error('Expected the schema of an object, with type: "object".');
}

/** Throws on the mistakes in a hand-written schema that would otherwise make every call fail validation. */
export function checkKeywords(schema: JsonSchema): void {
  const parts = dereference(schema as Schema);
  for (const [uri, part] of Object.entries(parts)) {
    const pointer = decodeURIComponent(uri.split("#")[1] ?? "/");
    // The library takes any object for a schema, even that of an extension keyword.
    if (typeof part === "boolean" || /\/x-/.test(pointer)) continue;
    const fail = (message: string) => {
      throw new Error(`At ${pointer}: ${message}`);
    };
    const type = [part.type ?? []].flat().find((name) => !typeNames.includes(name));
    if (type) fail(`${JSON.stringify(type)} is not a type. ${suggest(String(type), typeNames)}`);
    if (part.required !== undefined && !Array.isArray(part.required) && part.type === "object")
      fail('"required" must be a list of names.');
    if (part.$ref && !((part.__absolute_ref__ ?? "") in parts)) fail(`${part.$ref} refers to nothing in the schema.`);
    for (const pattern of [part.pattern ?? "", ...Object.keys(part.patternProperties ?? {})]) new RegExp(pattern, "u");
  }
}
