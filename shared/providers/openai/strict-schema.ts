import { isRecord, type JsonSchema, sameJson } from "../../util/json.ts";
import { describeKeywords, hasType, mapSchema, resolveRef, schemaError, without } from "../common/schema.ts";
import { admits, alternatives, leftOut } from "./strict-arguments.ts";

/** Keywords that give a value its shape. Strict decoding would never write what they allow. */
const shaping = ["allOf", "patternProperties", "prefixItems", "dependentSchemas", "if", "$dynamicRef"];

/** Keywords that only narrow a value, so that words can stand in for them. */
const narrowing = `not contains minContains maxContains uniqueItems minProperties maxProperties propertyNames
  dependentRequired dependencies contentEncoding contentMediaType contentSchema`.split(/\s+/);

const formats = new Set(["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"]);
const mostProperties = 5000;
const mostEnumValues = 1000;
const deepestNesting = 10;

const refusal = (path: string, what: string) =>
  schemaError(path, `OpenAI's strict mode cannot express ${what}. Change the schema, or leave strict off.`);

/** OpenAI's strict dialect: objects are closed, and every property is required. */
export function strictSchema(schema: JsonSchema): JsonSchema {
  const root = withDefinitions(schema);
  checkLimits(root);
  return mapSchema(root, (node, path) => {
    checkShape(node, path);
    const plain = describeKeywords(
      without(node, ["default", "unevaluatedProperties", "unevaluatedItems"]),
      typeof node.format === "string" && !formats.has(node.format) ? [...narrowing, "format"] : narrowing,
    );
    if (hasType(plain, "object")) return closed(plain, path, root);
    if (plain.oneOf) return { ...without(plain, ["oneOf"]), anyOf: plain.oneOf };
    if (plain.$ref && Object.keys(plain).length > 1)
      return { ...without(plain, ["$ref"]), anyOf: [{ $ref: plain.$ref }] };
    return plain;
  });
}

/** Whether strict mode takes a schema as it is. */
export function isStrict(schema: JsonSchema): boolean {
  try {
    return schema.type === "object" && strictSchema(schema) === schema;
  } catch {
    return false;
  }
}

/** A reference must lead to a definition, since a path through properties changes when they become required. */
function withDefinitions(root: JsonSchema): JsonSchema {
  const names = new Map<string, string>();
  const rename = (node: JsonSchema) => {
    const ref = node.$ref;
    if (typeof ref !== "string" || /^#(\/(\$defs|definitions)\/[^/]+)?$/.test(ref)) return node;
    if (!names.has(ref)) names.set(ref, `_shared${names.size}`);
    return { ...node, $ref: `#/$defs/${names.get(ref)}` };
  };
  const renamed = mapSchema(root, rename);
  if (names.size === 0) return root;
  const added = [...names].map(([ref, name]) => [name, resolveRef(renamed, ref, ref)]);
  return { ...renamed, $defs: { ...(root.$defs as object), ...Object.fromEntries(added) } };
}

function checkShape(node: JsonSchema, path: string): void {
  // These belong to a keyword that becomes words.
  if (/(?<!\/properties)\/(not|contains|propertyNames)(\/|$)/.test(path)) return;
  const keyword = shaping.find((name) => name in node);
  if (keyword) throw refusal(path, keyword);
  if (!["type", "anyOf", "oneOf", "$ref", "enum", "const"].some((name) => name in node)) {
    throw refusal(path, "a value of any type");
  }
  if (hasType(node, "array") && !isRecord(node.items)) throw refusal(path, "an array whose items have no schema");
  if (!hasType(node, "object")) return;
  if (node.anyOf || node.oneOf || node.$ref) throw refusal(path, "an object that is also a union or a reference");
  const isFreeForm = node.properties === undefined && node.additionalProperties === undefined && path !== "#";
  if (node.additionalProperties || isFreeForm) throw refusal(path, "an object with keys of any name");
}

function closed(node: JsonSchema, path: string, root: JsonSchema): JsonSchema {
  const required = new Set(Array.isArray(node.required) ? node.required : []);
  const properties = Object.entries(node.properties ?? {}).map(([name, property]) => {
    if (required.delete(name)) return [name, property];
    if (alternatives(property, root).some((option) => admits(option, null))) {
      throw refusal(`${path}/properties/${name}`, "a property that can be both null and left out");
    }
    return [name, { anyOf: [property, leftOut] }];
  });
  if (required.size > 0) throw refusal(path, `the required property "${[...required][0]}", which has no schema`);
  const fitted = {
    ...node,
    properties: Object.fromEntries(properties),
    required: properties.map(([name]) => name),
    additionalProperties: false,
  };
  return sameJson(fitted, node) ? node : fitted;
}

function checkLimits(root: JsonSchema): void {
  let properties = 0;
  let enumValues = 0;
  mapSchema(root, (node, path) => {
    properties += Object.keys(node.properties ?? {}).length;
    enumValues += Array.isArray(node.enum) ? node.enum.length : 0;
    if (properties > mostProperties) throw refusal(path, `more than ${mostProperties} properties`);
    if (enumValues > mostEnumValues) throw refusal(path, `more than ${mostEnumValues} enum values`);
    if (path.split("/properties/").length - 1 > deepestNesting) {
      throw refusal(path, `more than ${deepestNesting} levels of objects`);
    }
    return node;
  });
}
