import type { JsonSchema } from "../../util/json.ts";

export const fitSchema = (schema: JsonSchema): JsonSchema => schema;
