import type { Plugin } from "rolldown";
import type { ESTree } from "rolldown/utils";
import type { ProjectTool } from "./catalog.ts";
import { scriptFile } from "./file-kinds.ts";
import { type Edit, edited, lineBreaksIn, parse, textOf, visit } from "./syntax.ts";

const gone = 'execute() { throw new Error("This deployment rejects the tool, so its code was left out."); }';

/**
 * Keeps out of the bundle the code of rejected tools that share a module with permitted ones.
 *
 * A definition at the top of an ES module is marked as free of side effects, so the bundler drops it unless other
 * code uses it. One that a collection or CommonJS holds on to loses its `execute` instead.
 */
export function dropRejected(tools: ProjectTool[]): Plugin {
  const permitted = tools.filter((tool) => tool.permitted).map(({ tool }) => tool);
  const isLent = ({ tool, source }: ProjectTool) =>
    permitted.some(({ description, execute }) => description === tool.description || execute === tool.execute) ||
    tools.some((other) => other.permitted && other.source === source && /\.execute\b/.test(String(other.tool.execute)));
  const removable = new Map(
    tools.filter((tool) => !tool.permitted && !isLent(tool)).map((tool) => [tool.tool.description, tool]),
  );

  function editsFor(code: string, path: string): Edit[] {
    if (!code.includes("toolround")) return [];
    const program = parse(code, path);
    const callee = new RegExp(
      `^(.*\\bdefineTool|${code.match(/\bdefineTool as ([\w$]+)/)?.[1]?.replaceAll("$", "\\$")})$`,
    );
    const topLevel = topLevelValues(program);
    return definitionsIn(program).flatMap(({ call, execute, description }): Edit[] => {
      if (!callee.test(code.slice(call.callee.start, call.callee.end))) return [];
      const tool = removable.get(description);
      if (tool && (tool.steps.length > 1 || !topLevel.has(call)))
        return [{ at: execute, change: (text) => gone + lineBreaksIn(text) }];
      return topLevel.has(call) ? [{ at: call, change: (text) => ` /* @__PURE__ */ (() => ${text})()` }] : [];
    });
  }

  return {
    name: "drop-rejected",
    transform: {
      filter: { id: scriptFile, code: "defineTool" },
      handler: (code, path) => edited(code, editsFor(code, path)),
    },
  };
}

/** The calls, outermost only, whose argument is an object with an `execute`. */
function definitionsIn(program: ESTree.Program) {
  const found: { call: ESTree.CallExpression; execute: ESTree.Span; description: string }[] = [];
  visit(program, {
    CallExpression(call) {
      const [argument] = call.arguments;
      if (argument?.type !== "ObjectExpression" || call.start < (found.at(-1)?.call.end ?? 0)) return;
      const [execute, description] = [fieldOf(argument, "execute"), fieldOf(argument, "description")];
      if (execute) found.push({ call, execute, description: description ? textOf(description.value) : "" });
    },
  });
  return found;
}

/** What the module's own constants and default export are set to. An arrow function cannot hold an `await`. */
function topLevelValues(program: ESTree.Program): Set<unknown> {
  const statements = program.sourceType === "module" && !awaitsAtTop(program) ? program.body : [];
  const declarations = statements.map((statement) => ("declaration" in statement ? statement.declaration : statement));
  return new Set(
    declarations.flatMap<unknown>((node) =>
      node?.type === "VariableDeclaration" ? node.declarations.map(({ init }) => init) : node,
    ),
  );
}

function awaitsAtTop(program: ESTree.Program): boolean {
  let [awaits, endOfFunctions] = [false, 0];
  const note = ({ end }: ESTree.Span) => {
    endOfFunctions = Math.max(endOfFunctions, end);
  };
  visit(program, {
    ArrowFunctionExpression: note,
    FunctionDeclaration: note,
    FunctionExpression: note,
    AwaitExpression({ start }) {
      awaits ||= start >= endOfFunctions;
    },
  });
  return awaits;
}

const fieldOf = ({ properties }: ESTree.ObjectExpression, name: string) =>
  properties
    .filter((field) => field.type === "Property")
    .find(({ key }) => (key.type === "Identifier" ? key.name : textOf(key)) === name);
