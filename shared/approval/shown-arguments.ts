import { validateArguments } from "../tool/arguments.ts";
import type { Tool } from "../tool/tool.ts";
import { type JsonObject, sameJson, withDefaults } from "../util/json.ts";

/**
 * The arguments to put to a person: those given, with the defaults that validation filled in. They are validated again
 * when the call runs, so what a transform added is left out if it would then fail or come to something else.
 */
export async function shownArguments(
  tool: Tool,
  schema: string,
  given: JsonObject,
  validated: unknown,
): Promise<JsonObject> {
  const filled = withDefaults(given, validated);
  if (sameJson(filled, given)) return given;
  const again = await validateArguments(tool, schema, filled);
  return "value" in again && sameJson(again.value, validated) ? filled : given;
}
