import { basename } from "node:path";
import { finderName } from "../../shared/selection/find-tools.ts";
import type { Tool } from "../../shared/tool/tool.ts";
import { messageOf } from "../../shared/util/errors.ts";
import { failOn } from "./build-error.ts";
import type { BuildContext } from "./bundle.ts";
import { compile } from "./evaluate.ts";
import { type ExportedTool, exportedTools, isDefaultExport } from "./exported-tools.ts";
import { problemsIn } from "./shapes.ts";
import type { Source } from "./sources.ts";
import { toolShape } from "./tool-shape.ts";

export interface LoadedTool extends ExportedTool {
  name: string;
  source: Source;
  /** The file that the source's specifier leads to. */
  file: string;
  isCrew?: boolean;
  /** For a tool that no module exports: the code of a function that makes it from its entry in the catalogue. */
  loader?(local: boolean): string;
}

/** What every provider accepts. */
const legalName = /^[A-Za-z_][\w-]{0,63}$/;

export const byName = (a: LoadedTool, b: LoadedTool): number => Number(a.name > b.name) - Number(a.name < b.name);

/** Imports the sources and returns their tools together with the ready-made ones, checked and sorted by name. */
export async function loadTools(
  context: BuildContext,
  sources: Source[],
  readyMade: LoadedTool[],
): Promise<LoadedTool[]> {
  const modules = await compile(
    context,
    sources.map(({ specifier }) => specifier),
  );
  const problems: string[] = [];
  const found = new Map<Tool, LoadedTool>();
  for (const [i, { file, import: load }] of modules.entries()) {
    const source = sources[i] as Source;
    try {
      const exported = await exportedTools(await load(), source);
      if (source.named && exported.length === 0)
        problems.push(`${source.label} exports no tool made with defineTool().`);
      for (const { tool, steps } of exported) {
        // A tool that an index file exports again keeps the name and source of its own file.
        if (found.has(tool) && !isDefaultExport(steps)) continue;
        found.set(tool, { tool, steps, source, file, name: tool.name ?? defaultName(source, steps) });
      }
    } catch (error) {
      problems.push(`${source.label} could not be imported: ${messageOf(error)}`);
    }
  }
  const tools = [...found.values(), ...readyMade].sort(byName);
  failOn([...problems, ...tools.flatMap((tool, i) => problemsOf(tool, tools[i - 1]))]);
  return tools;
}

function defaultName(source: Source, steps: ExportedTool["steps"]): string {
  const key = steps.findLast((step) => step !== null && step !== "default");
  return (key ?? basename(source.specifier).replace(/\.\w+$/, ""))
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, "$1$3_$2$4")
    .replace(/[\s.-]+/g, "_")
    .toLowerCase();
}

function problemsOf({ tool, name, source }: LoadedTool, previous: LoadedTool | undefined): string[] {
  const problems = problemsIn(toolShape, tool).map((problem) => `${source.label}: ${name}: ${problem}`);
  if (!legalName.test(name)) {
    problems.push(
      `${source.label}: ${JSON.stringify(name)} is not a legal tool name. Set "name" to at most 64 letters, digits, _ or -, starting with a letter.`,
    );
  }
  if (name === finderName) problems.push(`${source.label}: the name "${name}" is reserved.`);
  if (previous?.name === name)
    problems.push(`Two tools are named "${name}": in ${previous.source.label} and in ${source.label}.`);
  return problems;
}
