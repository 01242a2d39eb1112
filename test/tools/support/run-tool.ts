import { validateArguments } from "../../../shared/tool/arguments.ts";
import { jsonSchemaOf } from "../../../shared/tool/schema.ts";

/** Runs a tool outside a round, and gives its result as the model would see it. */
export async function runTool(tool, args, context = {}) {
  const checked = await validateArguments(
    tool,
    JSON.stringify(jsonSchemaOf(tool.parameters)),
    JSON.parse(JSON.stringify(args)),
  );
  if ("error" in checked) throw new Error(checked.error);
  const given = { env: {}, signal: new AbortController().signal, ...context };
  return JSON.parse(JSON.stringify(await tool.execute(checked.value, given)));
}
