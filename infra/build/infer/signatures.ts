import { resolve } from "node:path";
import { ts } from "ts-morph";
import type { JsonSchema } from "../../../shared/util/json.ts";
import { failOn } from "../build-error.ts";
import type { BuildContext } from "../bundle.ts";
import type { LoadedTool } from "../load-tools.ts";
import { shownFrom } from "../paths.ts";
import { type Compiled, compileTypes } from "./program.ts";
import { schemaOfType, Uninferable } from "./type-schema.ts";
import { isUnused, schemaOfUntyped } from "./untyped.ts";

/** Reads each tool's JSON Schema from the first parameter of its `execute`. */
export function inferSchemas(context: BuildContext, tools: LoadedTool[]): Map<LoadedTool, JsonSchema> {
  const compiled = compileTypes(context, [...new Set(tools.map(({ source }) => source.specifier))]);
  const checker = compiled.program.getTypeChecker();
  // A file of types alone is in no bundle, and yet a change to it changes a schema.
  for (const { fileName } of compiled.program.getSourceFiles()) context.onInput?.(resolve(fileName));
  let definitions: ts.ObjectLiteralExpression[] | undefined;
  const schemas = new Map<LoadedTool, JsonSchema>();
  const problems: string[] = [];
  for (const tool of tools) {
    try {
      let signature = signatureByExport(compiled, tool);
      if (!signature) {
        definitions ??= compiled.program.getSourceFiles().flatMap(definitionsIn);
        signature = signatureByDescription(checker, definitions, tool);
      }
      if (!signature) throw new Uninferable('the signature of execute cannot be found. Declare "parameters".');
      schemas.set(tool, schemaOfSignature(checker, signature));
    } catch (error) {
      if (!(error instanceof Uninferable)) throw error;
      problems.push(`${error.node ? placeOf(context, error.node) : tool.source.label}: ${tool.name}: ${error.message}`);
    }
  }
  failOn(problems);
  return schemas;
}

function placeOf(context: BuildContext, node: ts.Node): string {
  const file = node.getSourceFile();
  return `${shownFrom(context.root, file.fileName)}:${file.getLineAndCharacterOfPosition(node.getStart()).line + 1}`;
}

function executeOf(checker: ts.TypeChecker, type: ts.Type | undefined): ts.Signature | undefined {
  const execute = type?.getProperty("execute");
  const [signature, ...others] = execute ? checker.getTypeOfSymbol(execute).getCallSignatures() : [];
  return others.length === 0 && !type?.isUnion() ? signature : undefined;
}

/** Takes, in the types, the steps that lead to the tool in its module. */
function signatureByExport({ program, modules }: Compiled, { source, steps }: LoadedTool): ts.Signature | undefined {
  const checker = program.getTypeChecker();
  let type = modules.get(source.specifier);
  for (const step of steps) {
    const property = step === null ? undefined : type?.getProperty(step);
    type =
      step === null ? type?.getCallSignatures()[0]?.getReturnType() : property && checker.getTypeOfSymbol(property);
    type &&= checker.getAwaitedType(type);
  }
  const signature = executeOf(checker, type);
  // That is what a plain `: Tool` annotation leaves.
  const isErased = signature && signature.getTypeParameterAtPosition(0).flags & ts.TypeFlags.Unknown;
  return isErased ? undefined : signature;
}

/** The arguments of the calls of `defineTool` that declare no parameters. */
function definitionsIn(file: ts.SourceFile): ts.ObjectLiteralExpression[] {
  const found: ts.ObjectLiteralExpression[] = [];
  const visit = (node: ts.Node): void => {
    const [argument] =
      ts.isCallExpression(node) && /\bdefineTool\b/.test(node.expression.getText()) ? node.arguments : [];
    if (argument && ts.isObjectLiteralExpression(argument) && !fieldOf(argument, "parameters")) found.push(argument);
    node.forEachChild(visit);
  };
  if (!file.isDeclarationFile && file.text.includes("defineTool")) visit(file);
  return found;
}

const fieldOf = (object: ts.ObjectLiteralExpression, key: string) =>
  object.properties.find(({ name }) => name?.getText() === key);

/** For a tool in an array or behind an annotation: the one definition whose name and description can be the tool's. */
function signatureByDescription(
  checker: ts.TypeChecker,
  definitions: ts.ObjectLiteralExpression[],
  { tool, file }: LoadedTool,
) {
  const literal = (object: ts.ObjectLiteralExpression, key: string) => {
    const field = fieldOf(object, key);
    return field && ts.isPropertyAssignment(field) && ts.isStringLiteralLike(field.initializer)
      ? field.initializer.text
      : undefined;
  };
  const possible = definitions.filter(
    (object) =>
      (literal(object, "description") ?? tool.description) === tool.description &&
      (literal(object, "name") ?? tool.name) === tool.name,
  );
  const certain = possible.filter((object) => literal(object, "description") !== undefined);
  const nearby = certain.filter((object) => resolve(object.getSourceFile().fileName) === file);
  const [only, ...others] = [nearby, certain, possible].find((candidates) => candidates.length > 0) ?? [];
  return only && others.length === 0 ? executeOf(checker, checker.getTypeAtLocation(only)) : undefined;
}

function schemaOfSignature(checker: ts.TypeChecker, signature: ts.Signature): JsonSchema {
  const [first] = signature.getParameters();
  const declared = first?.valueDeclaration;
  if (!first || !declared || !ts.isParameter(declared)) return { type: "object", properties: {} };
  const given = signature.getTypeParameterAtPosition(0);
  const isVague = given.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.VoidLike | ts.TypeFlags.Never);
  // The type that the compiler makes up for a bare pattern has no symbol, unless a default of `{}` lends it one.
  const isTyped =
    declared.type ??
    ts.getJSDocType(declared) ??
    (!declared.initializer && (given.symbol || given.isUnionOrIntersection()));
  if (!isTyped || (isVague && isUnused(declared))) return schemaOfUntyped(declared);
  return schemaOfType(checker, isVague ? given : checker.getNonNullableType(given), declared);
}
