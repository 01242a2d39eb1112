import { isTool } from "../../shared/tool/define-tool.ts";
import type { Tool } from "../../shared/tool/tool.ts";
import { isRecord } from "../../shared/util/json.ts";
import type { Source } from "./sources.ts";

/** One step from a module towards a tool: a key, or `null` to call a function. Each step's result is awaited. */
export type Step = string | null;

export interface ExportedTool {
  tool: Tool;
  steps: Step[];
}

/** What the bundler makes of `import("./x")`: of an ES module, one that awaits, one with nothing to run, and CommonJS. */
const bundledImports = [
  /\(init_[^\s()]+\(\), [^\s()]+\)/,
  /init_[^\s()]+\(\)\)\.then\(\(\) => [^\s()]+/,
  /[^\s()]+_exports[^\s()]*/,
  /(\/\* @__PURE__ \*\/ )?__toESM\(require_[^\s()]+\(\)(, 1)?\)/,
];
const bundledImport = new RegExp(
  String.raw`Promise\.resolve\(\)\.then\(\(\) => (${bundledImports.map(({ source }) => source).join("|")})\)`,
);

/** `() => import("./x")`, with one export picked or not. No other exported function is ever called. */
const isLazyImport = (value: unknown): value is () => unknown =>
  typeof value === "function" &&
  /^(async )?\(\) => (#|#\.then\(\((\w+)\) => \3\.\w+\)|\(await #\)\.\w+)$/.test(
    String(value).replace(bundledImport, "#"),
  );

const deepestStep = 5;

/** The tools among a module's exports: direct, in arrays and plain objects, or behind getters and lazy imports. */
export async function exportedTools(module: object, { named }: Source): Promise<ExportedTool[]> {
  const found: ExportedTool[] = [];
  const seen = new Set<unknown>();
  // Level by level, so that each tool is reached by its shortest route.
  const queue: { value: unknown; steps: Step[] }[] = [{ value: module, steps: [] }];
  for (const { value, steps } of queue) {
    if (seen.has(value)) continue;
    seen.add(value);
    if (isTool(value)) found.push({ tool: value, steps });
    else if (isDefaultExport(steps) && looksLikeTool(value))
      throw new Error("Wrap its default export in defineTool().");
    else if (steps.length === deepestStep) continue;
    else if (isLazyImport(value)) {
      queue.push({ value: await value(), steps: [...steps, null] });
    } else if (value === module || isCollection(value)) {
      for (const [key, { get }] of Object.entries(Object.getOwnPropertyDescriptors(value))) {
        // CommonJS exports appear twice, and a getter may make a new tool each time.
        if (get && steps.join() === "default" && key !== "default" && Object.hasOwn(module, key)) continue;
        const inner = await read(value, key).catch((error) => (named ? Promise.reject(error) : undefined));
        if (Object(inner) === inner) queue.push({ value: inner, steps: [...steps, key] });
      }
    }
  }
  return found;
}

/** A CommonJS module that was compiled from an ES one has it one level down. */
export const isDefaultExport = (steps: Step[]): boolean =>
  steps.length > 0 && steps.every((step) => step === "default");

/** A getter may throw, as one in a helper does for want of a variable. That counts only where tools were asked for. */
const read = async (collection: unknown, key: string) => (collection as Record<string, unknown>)[key];

const looksLikeTool = (value: unknown) =>
  isRecord(value) && typeof value.execute === "function" && "description" in value;

/** The bundler gives the namespace of a CommonJS module a plain object's prototype too. */
const isCollection = (value: unknown) =>
  Array.isArray(value) || (isRecord(value) && [null, Object.prototype].includes(Object.getPrototypeOf(value)));
