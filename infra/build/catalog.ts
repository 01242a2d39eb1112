import type { Settings } from "../../shared/config/settings.ts";
import type { CatalogTool } from "../../shared/runtime/app.ts";
import { permittedBy } from "../../shared/selection/lists.ts";
import { describeTool } from "../../shared/tool/describe.ts";
import { standardOf } from "../../shared/tool/standard-schema.ts";
import { messageOf } from "../../shared/util/errors.ts";
import { failOn } from "./build-error.ts";
import type { BuildContext } from "./bundle.ts";
import { checkIsObject, checkKeywords } from "./check-schema.ts";
import type { LoadedTool } from "./load-tools.ts";

export interface ProjectTool extends LoadedTool {
  entry: Omit<CatalogTool, "load">;
  /** False when the deployment's lists reject it. */
  permitted: boolean;
}

/** Read from its text, since `length` is 0 for `({ a } = {})` too. A bound or forwarding function shows nothing. */
const takesNothing = (source: string) =>
  /^[\w\s$*]*\(\s*\)/.test(source) && !/\[native code\]|\barguments\b/.test(source);

/** Gives each tool its JSON Schema and its entry in the catalogue. */
export async function catalogue(
  context: BuildContext,
  tools: LoadedTool[],
  settings: Settings,
): Promise<ProjectTool[]> {
  const permits = permittedBy(settings.tools);
  const undeclared = tools.filter(
    ({ tool, name }) => permits(name) && tool.parameters === undefined && !takesNothing(String(tool.execute)),
  );
  const inferred =
    undeclared.length > 0 ? (await import("./infer/signatures.ts")).inferSchemas(context, undeclared) : undefined;
  const problems: string[] = [];
  const described = tools.flatMap((loaded) => {
    const { name, tool, source } = loaded;
    const origin = { name, source: source.label };
    if (!permits(name)) {
      return {
        ...loaded,
        permitted: false,
        entry: { ...origin, description: tool.description, schema: "{}", digest: "" },
      };
    }
    try {
      const { providerOptions } = settings.tools;
      const entry = describeTool(tool, { ...origin, schema: inferred?.get(loaded), providerOptions });
      checkIsObject(JSON.parse(entry.schema));
      if (tool.parameters && !standardOf(tool.parameters)) checkKeywords(JSON.parse(entry.schema));
      return { ...loaded, permitted: true, entry: { ...entry, crew: loaded.isCrew } };
    } catch (error) {
      problems.push(`${source.label}: ${name}: parameters: ${messageOf(error)}`);
      return [];
    }
  });
  failOn(problems);
  return described;
}
