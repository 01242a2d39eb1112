import { parse } from "@babel/parser";
import type { CallExpression, Node, ObjectExpression, Program } from "@babel/types";
import type { Plugin } from "rolldown";
import { isRecord } from "../../shared/util/json.ts";
import type { ProjectTool } from "./catalog.ts";

interface Edit {
  at: Node;
  change(text: string): string;
}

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

  function rewrite(code: string, path: string): string {
    if (!code.includes("toolround")) return code;
    const plugins = [
      ...(/\.[cm]?tsx?$/.test(path) ? ["typescript" as const] : []),
      ...(path.endsWith("x") ? ["jsx" as const] : []),
    ];
    const { program } = parse(code, {
      sourceType: "unambiguous",
      errorRecovery: true,
      plugins: [...plugins, "decorators"],
    });
    const callee = new RegExp(
      `^(.*\\bdefineTool\\)?|${code.match(/\bdefineTool as ([\w$]+)/)?.[1]?.replaceAll("$", "\\$")})$`,
    );
    const topLevel = topLevelValues(program);
    const edits = definitionsIn(program).flatMap(([call, definition]): Edit[] => {
      if (!callee.test(code.slice(call.callee.start ?? 0, call.callee.end ?? 0))) return [];
      const description = fieldOf(definition, "description");
      const tool = removable.get(description?.type === "ObjectProperty" ? textOf(description.value) : "");
      const execute = fieldOf(definition, "execute");
      if (tool && execute && (tool.steps.length > 1 || !topLevel.has(call))) {
        return [{ at: execute, change: (text) => gone + text.replace(/[^\n]/g, "") }];
      }
      return topLevel.has(call) ? [{ at: call, change: (text) => ` /* @__PURE__ */ (() => ${text})()` }] : [];
    });
    return apply(code, edits);
  }

  return {
    name: "drop-rejected",
    transform: {
      filter: { id: /\.([cm]?[jt]s|[jt]sx)$/, code: "defineTool" },
      // Each line keeps its place, so stack traces need no map.
      handler: (code, path) => ({ code: rewrite(code, path), map: null }),
    },
  };
}

/** The calls, outermost only, whose argument is an object with an `execute`. */
function definitionsIn(value: unknown): [CallExpression, ObjectExpression][] {
  if (!isRecord(value) && !Array.isArray(value)) return [];
  const node = value as unknown as Node;
  const [argument] = node.type === "CallExpression" ? node.arguments : [];
  if (node.type === "CallExpression" && argument?.type === "ObjectExpression" && fieldOf(argument, "execute"))
    return [[node, argument]];
  return Object.values(value).flatMap(definitionsIn);
}

/** What the module's own constants and default export are set to. An arrow function cannot hold a top-level `await`. */
function topLevelValues({ body, sourceType, extra }: Program): Set<unknown> {
  const statements = sourceType === "module" && !extra?.topLevelAwait ? body : [];
  const declarations = statements.map((statement) => ("declaration" in statement ? statement.declaration : statement));
  return new Set(
    declarations.flatMap<unknown>((node) =>
      node?.type === "VariableDeclaration" ? node.declarations.map(({ init }) => init) : node,
    ),
  );
}

const fieldOf = ({ properties }: ObjectExpression, name: string) =>
  properties.find(
    (field) => "key" in field && (field.key.type === "Identifier" ? field.key.name : textOf(field.key)) === name,
  );

/** The value of a string that is written out, or else a text that no description has. */
function textOf(node: Node): string {
  if (node.type === "StringLiteral") return node.value;
  if (node.type === "BinaryExpression") return textOf(node.left) + textOf(node.right);
  return node.type === "TemplateLiteral" ? node.quasis.map(({ value }) => value.cooked).join("\0") : "\0";
}

function apply(code: string, edits: Edit[]): string {
  const lastFirst = edits.toSorted((a, b) => (b.at.start ?? 0) - (a.at.start ?? 0));
  return lastFirst.reduce((text, { at, change }) => {
    const [start, end] = [at.start ?? 0, at.end ?? 0];
    return text.slice(0, start) + change(text.slice(start, end)) + text.slice(end);
  }, code);
}
