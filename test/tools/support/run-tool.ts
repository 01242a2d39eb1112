import { defaultsOf } from "../../../shared/tool/parameter.ts";

/** Runs a tool outside a round, and gives its result as the model would see it. */
export async function runTool(tool, args, context = {}) {
  const given = { env: {}, signal: new AbortController().signal, ...context };
  return JSON.parse(JSON.stringify(await tool.execute({ ...defaultsOf(tool.parameters), ...args }, given)));
}
