import type { JsonSchema } from "../../util/json.ts";
import { fitSchema as fitToOpenAi } from "../openai/schema.ts";

/** DeepSeek's strict mode needs its beta endpoint and every tool strict, so it is not used. */
export const fitSchema = (schema: JsonSchema, _options: { strict?: boolean }): JsonSchema => fitToOpenAi(schema, {});
