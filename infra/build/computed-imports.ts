import { globSync } from "node:fs";
import { dirname, sep } from "node:path";
import type { Plugin } from "rolldown";
import type { ESTree } from "rolldown/utils";
import { isImportable, scriptFile } from "./file-kinds.ts";
import { type Edit, edited, parse, textOf, unknownText, visit } from "./syntax.ts";

const mayHaveOne = /\b(import|require)\(\s*(\/\*[^*]*\*\/\s*)*(`\.\.?\/[^`]*\$\{|["']\.\.?\/[^"']*["']\s*\+)/;

/**
 * Bundles each file that `import("./locales/" + name + ".js")`, or such a `require`, can mean. Rolldown leaves these to
 * fail at run time.
 */
export const computedImports: Plugin = {
  name: "computed-imports",
  transform: {
    filter: { id: scriptFile, code: mayHaveOne },
    handler(code, path) {
      const edits: Edit[] = [];
      const expand = (at: ESTree.Span, keyword: string, argument: ESTree.Node) => {
        const pattern = textOf(argument);
        if (!/^\.\.?\//.test(pattern) || !pattern.includes(unknownText)) return;
        const files = filesLike(pattern, dirname(path));
        if (files.length > 0)
          edits.push({ at, change: (call) => chooser(keyword, files) + call.slice(keyword.length) });
      };
      visit(parse(code, path), {
        ImportExpression: (node) => expand(node, "import", node.source),
        CallExpression(node) {
          const [argument] = node.arguments;
          if (argument && node.callee.type === "Identifier" && node.callee.name === "require")
            expand(node, "require", argument);
        },
      });
      return edited(code, edits);
    },
  },
};

/** An unknown part stands for some of one name, and never for a path. */
function filesLike(pattern: string, cwd: string): string[] {
  const found = globSync(pattern.replace(new RegExp(`${unknownText}+`, "g"), "*"), { cwd });
  const modules = found.filter((file) => !/\.(d|test|spec)\.\w+$/.test(file) && isImportable(file));
  return modules.map((file) => file.replaceAll(sep, "/").replace(/^(?!\.\.\/)/, "./")).sort();
}

/** The code of a function to call in place of `import` or `require`. A path may leave out its extension. */
function chooser(keyword: string, files: string[]): string {
  const cases = files.map((file) => {
    const [whole, bare] = [file, file.replace(/\.\w+$/, "")].map((path) => JSON.stringify(path));
    return `case ${whole}: case ${bare}: return ${keyword}(${whole});`;
  });
  const missing = `throw Object.assign(new Error("Cannot find module " + path), { code: "MODULE_NOT_FOUND" })`;
  // It starts with a word, as the call did, so that it cannot continue a line that has no semicolon.
  return `Object(${keyword === "import" ? "async " : ""}(path) => { switch (path) { ${cases.join(" ")} } ${missing} })`;
}
