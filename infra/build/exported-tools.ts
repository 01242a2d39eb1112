import { isTool } from "../../shared/tool/define-tool.ts";
import type { Tool } from "../../shared/tool/tool.ts";
import { isRecord } from "../../shared/util/json.ts";

/** One step from a module towards a tool: a key, or `null` to call a function. Each step's result is awaited. */
export type Step = string | null;

export interface ExportedTool {
  tool: Tool;
  steps: Step[];
}

/** How esbuild writes `import("./x")` of an ES module, a CommonJS one, and one that awaits. */
const bundledImport =
  /Promise\.resolve\(\)\.then\(\(\) => (\((init_\w+\(\), )?\w+\)|\w+|__toESM\(require_\w+\(\)(, 1)?\))\)|init_\w+\(\)\.then\(\(\) => \w+\)/;

/** `() => import("./x")`, with one export picked or not. No other exported function is ever called. */
const isLazyImport = (value: unknown): value is () => unknown =>
  typeof value === "function" &&
  /^(async )?\(\) => (#|#\.then\(\((\w+)\) => \3\.\w+\)|\(await #\)\.\w+)$/.test(
    String(value).replace(bundledImport, "#"),
  );

const deepestStep = 5;

/** The tools among a module's exports: direct, in arrays and plain objects, or behind getters and lazy imports. */
export async function exportedTools(module: object): Promise<ExportedTool[]> {
  const found: ExportedTool[] = [];
  const seen = new Set<unknown>();
  // Level by level, so that each tool is reached by its shortest route.
  const queue: { value: unknown; steps: Step[] }[] = [{ value: module, steps: [] }];
  for (const { value, steps } of queue) {
    if (seen.has(value)) continue;
    seen.add(value);
    if (isTool(value)) found.push({ tool: value, steps });
    else if (steps.join() === "default" && looksLikeTool(value))
      throw new Error("Wrap its default export in defineTool().");
    else if (steps.length === deepestStep) continue;
    else if (isLazyImport(value)) {
      queue.push({ value: await value(), steps: [...steps, null] });
    } else if (value === module || isCollection(value)) {
      for (const [key, inner] of Object.entries(value as object)) {
        if (Object(inner) === inner)
          queue.push({ value: inner instanceof Promise ? await inner : inner, steps: [...steps, key] });
      }
    }
  }
  return found;
}

const looksLikeTool = (value: unknown) =>
  isRecord(value) && typeof value.execute === "function" && "description" in value;

/** esbuild gives the namespace of a CommonJS module a plain object's prototype too. */
const isCollection = (value: unknown) =>
  Array.isArray(value) || (isRecord(value) && [null, Object.prototype].includes(Object.getPrototypeOf(value)));
