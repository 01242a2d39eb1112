import { createRequire } from "node:module";
import { dirname, extname, join } from "node:path";
import { getCompilerOptionsFromTsConfig, Project, ts } from "ts-morph";
import type { BuildContext } from "../bundle.ts";
import { findInProject } from "../location.ts";
import { packageFolder, packageModule } from "../paths.ts";

/**
 * The package as the compiler sees it here. This `defineTool` keeps the type of `execute`, which leads back to its
 * declaration through any factory or re-export. It also spares the compiler the rest of the package.
 */
const packageStandIn = `export declare function defineTool<Definition>(definition: Definition): Definition;
export type { Tool } from ${JSON.stringify(packageModule("shared/tool/tool"))};
export type Json = unknown;
export type JsonObject = Record<string, unknown>;`;

export interface Compiled {
  program: ts.Program;
  /** The type of each module's namespace, by its specifier. */
  modules: Map<string, ts.Type>;
}

export function compileTypes(context: BuildContext, specifiers: string[]): Compiled {
  const tsconfig = findInProject(context, "tsconfig.json");
  const own = tsconfig ? getCompilerOptionsFromTsConfig(tsconfig).options : {};
  const standIn = join(packageFolder, "stand-in.ts");
  const zod = dirname(createRequire(import.meta.url).resolve("zod/package.json"));
  const project = new Project({
    compilerOptions: {
      pathsBasePath: own.pathsBasePath ?? context.root,
      baseUrl: own.baseUrl,
      paths: {
        ...own.paths,
        toolround: [standIn],
        "toolround/tools/*": [join(packageFolder, "tools", `*${extname(import.meta.url)}`)],
        zod: [zod],
        "zod/*": [join(zod, "*")],
      },
      strict: true,
      allowJs: true,
      maxNodeModuleJsDepth: 3,
      resolveJsonModule: true,
      target: ts.ScriptTarget.ESNext,
      module: ts.ModuleKind.Preserve,
      moduleResolution: ts.ModuleResolutionKind.Bundler,
      jsx: ts.JsxEmit.Preserve,
      lib: ["lib.es2022.d.ts"],
      types: [],
    },
  });
  project.createSourceFile(standIn, packageStandIn);
  const imports = specifiers.map((specifier, i) => `import * as m${i} from ${JSON.stringify(specifier)};`);
  const entry = project.createSourceFile(join(context.root, ".toolround", "sources.ts"), imports.join("\n"));
  const program = project.getProgram().compilerObject;
  const checker = program.getTypeChecker();
  const modules = new Map<string, ts.Type>();
  for (const { moduleSpecifier } of entry.compilerNode.statements.filter(ts.isImportDeclaration)) {
    const symbol = checker.getSymbolAtLocation(moduleSpecifier);
    if (symbol && ts.isStringLiteral(moduleSpecifier))
      modules.set(moduleSpecifier.text, checker.getTypeOfSymbol(symbol));
  }
  return { program, modules };
}
