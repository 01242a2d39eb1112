import type { JsonSchema } from "../../util/json.ts";
import { withItems } from "../common/array-schema.ts";
import { describeKeywords, mapSchema, objectRoot, schemaError } from "../common/schema.ts";
import { strictSchema } from "./strict-schema.ts";

export function fitSchema(schema: JsonSchema, { strict }: { strict?: boolean }): JsonSchema {
  if (strict && (schema.anyOf || schema.oneOf || schema.allOf)) {
    throw schemaError("#", "OpenAI's strict mode needs one plain object at the root. Nest it, or leave strict off.");
  }
  const root = describeKeywords(objectRoot(schema), ["not", "enum", "const"]);
  if (strict) return strictSchema(root);
  return mapSchema(root.properties ? root : { ...root, properties: {} }, withItems);
}
