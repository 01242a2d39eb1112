import { ts } from "ts-morph";
import type { JsonSchema } from "../../../shared/util/json.ts";
import { bindingsOf, commentOn, objectOf, paramTagOn, tidy } from "./field-notes.ts";

/** A signature that gives no schema, and where it goes wrong. */
export class Uninferable extends Error {
  readonly node: ts.Node | undefined;

  constructor(message: string, node?: ts.Node) {
    super(message);
    this.node = node;
  }
}

/** Where in the arguments a type stands. */
interface Place {
  path: string[];
  /** The nearest declaration, for errors and for the order of a union's members. */
  node: ts.Node;
  /** The pattern that destructures the value, whose defaults make fields optional. */
  pattern?: ts.BindingName;
}

const { TypeFlags: Is } = ts;
const deepestType = 40;

/** The JSON Schema of a parameter's type. */
export function schemaOfType(checker: ts.TypeChecker, root: ts.Type, parameter: ts.ParameterDeclaration): JsonSchema {
  const open = new Set<ts.Type>();
  const recursive = new Map<ts.Type, string>();
  const $defs: Record<string, JsonSchema> = {};

  function refuse(type: ts.Type, { path, node }: Place, why = "which JSON cannot carry"): never {
    const subject = path.length > 0 ? `the field "${path.join(".")}"` : "the argument of execute";
    throw new Uninferable(`${subject} has the type ${checker.typeToString(type)}, ${why}.`, node);
  }

  function convert(type: ts.Type, place: Place): JsonSchema {
    if (type.flags & Is.Any && type !== checker.getAnyType())
      refuse(type, place, "which cannot be found or is not JSON");
    if (type.flags & (Is.Any | Is.Unknown)) return {};
    if (type.flags & Is.Null) return { type: "null" };
    if (type.flags & Is.NonPrimitive) return { type: "object" };
    if (type.flags & Is.Boolean) return { type: "boolean" };
    if (literalOf(type) !== undefined) return { type: typeof literalOf(type), enum: [literalOf(type)] };
    if (type.flags & Is.StringLike) return { type: "string" };
    if (type.flags & Is.Number) return { type: "number" };
    const branded = type.isIntersection() && type.types.find(({ flags }) => flags & (Is.StringLike | Is.NumberLike));
    if (branded) return convert(branded, place);
    if (!(type.flags & (Is.Object | Is.UnionOrIntersection))) refuse(type, place);
    if (open.size > deepestType) refuse(type, place, "which nests without end");

    if (open.has(type) && !recursive.has(type)) recursive.set(type, `type${recursive.size + 1}`);
    if (recursive.has(type)) return { $ref: `#/$defs/${recursive.get(type)}` };
    open.add(type);
    const schema = type.isUnion()
      ? union(type, place)
      : checker.isArrayLikeType(type)
        ? list(type, place)
        : object(type, place);
    open.delete(type);
    const name = recursive.get(type);
    if (name) $defs[name] = schema;
    return name && open.size > 0 ? { $ref: `#/$defs/${name}` } : schema;
  }

  function literalOf(type: ts.Type): unknown {
    if (type.isStringLiteral() || type.isNumberLiteral()) return type.value;
    return type.flags & Is.BooleanLiteral ? checker.typeToString(type) === "true" : undefined;
  }

  function union(type: ts.UnionType, place: Place): JsonSchema {
    const members = type.types.filter(({ flags }) => !(flags & Is.Undefined));
    // The compiler orders literals by when it first met them in any file, which another tool could change.
    const written = (type.aliasSymbol?.declarations?.[0] ?? place.node).getText().replaceAll("'", '"');
    const position = (value: unknown) => written.indexOf(JSON.stringify(value));
    const literals = members.map(literalOf).filter((value) => value !== undefined);
    literals.sort((a, b) => position(a) - position(b) || String(a).localeCompare(String(b), "en", { numeric: true }));
    const branches: JsonSchema[] = [...Map.groupBy(literals, (value) => typeof value)].map(([kind, values]) =>
      kind === "boolean" && values.length === 2 ? { type: kind } : { type: kind, enum: values },
    );
    const others = members.filter((member) => literalOf(member) === undefined);
    others.sort((a, b) => (a.flags & Is.Null) - (b.flags & Is.Null));
    branches.push(...others.map((member) => convert(member, place)));
    return branches.length === 1 && branches[0] ? branches[0] : { anyOf: branches };
  }

  function list(type: ts.Type, place: Place): JsonSchema {
    const item = (itemType = checker.getAnyType()) => convert(itemType, { ...place, pattern: undefined });
    if (!checker.isTupleType(type)) return { type: "array", items: item(type.getNumberIndexType()) };
    const { minLength, fixedLength } = (type as ts.TupleTypeReference).target;
    const items = checker.getTypeArguments(type as ts.TupleTypeReference).map(item);
    const rest = items[fixedLength];
    return {
      type: "array",
      prefixItems: items.slice(0, fixedLength),
      minItems: minLength,
      ...(rest ? { items: rest } : { maxItems: fixedLength }),
    };
  }

  function object(type: ts.Type, place: Place): JsonSchema {
    const isCallable = type.getCallSignatures().length + type.getConstructSignatures().length > 0;
    if (isCallable || type.getProperties().some(({ flags }) => flags & ts.SymbolFlags.Method)) refuse(type, place);
    const bindings = bindingsOf(place.pattern);
    const fields = type.getProperties().flatMap((property) => {
      const { name, flags, declarations: [node] = [] } = property;
      const fieldType = checker.getTypeOfSymbol(property);
      // `field?: never` marks what one branch of a union lacks.
      if (flags & ts.SymbolFlags.Optional && fieldType.flags & Is.Undefined) return [];
      const binding = bindings.get(name);
      const path = [...place.path, name];
      const description =
        (binding && commentOn(binding)) ??
        tidy(ts.displayPartsToString(property.getDocumentationComment(checker)).replace(/^- /, "")) ??
        (node && commentOn(node)) ??
        paramTagOn(parameter, path);
      const schema = convert(fieldType, { path, node: node ?? place.node, pattern: binding?.name });
      const mayLack = fieldType.isUnion() && fieldType.types.some((member) => member.flags & Is.Undefined);
      const required = !(flags & ts.SymbolFlags.Optional || mayLack || binding?.initializer);
      const fallback = binding?.initializer && literalOf(checker.getTypeAtLocation(binding.initializer));
      return { name, schema: { ...schema, description, default: fallback }, required };
    });
    const rest = type.getStringIndexType() ?? type.getNumberIndexType();
    return objectOf(
      fields,
      rest && !(rest.flags & Is.Never) ? convert(rest, { ...place, pattern: undefined }) : undefined,
    );
  }

  const place = { path: [], node: parameter, pattern: parameter.name };
  const schema = convert(root, place);
  const branches = Array.isArray(schema.anyOf) ? schema.anyOf : [schema];
  if (branches.some(({ type }) => type !== "object")) refuse(root, place, "but must be an object with named fields");
  return { type: "object", ...schema, ...(recursive.size > 0 && { $defs }) };
}
