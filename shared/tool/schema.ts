import { type $ZodType, toJSONSchema } from "zod/v4/core";
import { isRecord, type JsonSchema } from "../util/json.ts";
import { isParameter, type Parameter } from "./parameter.ts";
import { standardOf } from "./standard-schema.ts";

/** A fresh JSON Schema for a map of `parameter()`s, a Standard Schema or a JSON Schema. Throws if there is none. */
export function jsonSchemaOf(parameters: unknown): JsonSchema {
  if (standardOf(parameters)) return fromStandard(parameters);
  if (!isRecord(parameters)) throw new Error("Expected a zod object, a map of parameter()s or a JSON Schema.");
  if (typeof parameters.toJSONSchema === "function") return JSON.parse(JSON.stringify(parameters.toJSONSchema()));
  const fields = Object.entries(parameters);
  if (fields.every((field): field is [string, Parameter] => isParameter(field[1]))) return fromFlat(fields);
  const [stray] = fields.find(([, value]) => isParameter(value) || standardOf(value)) ?? [];
  if (stray) throw new Error(`Make every field, like "${stray}", a parameter(), or put them all in a z.object().`);
  return JSON.parse(JSON.stringify(parameters));
}

function fromStandard(schema: unknown): JsonSchema {
  const standard = standardOf(schema);
  // Schemas of zod/mini leave their converter out, to stay small.
  const converted =
    standard?.jsonSchema?.input({ target: "draft-2020-12" }) ??
    (isRecord(schema) && "_zod" in schema ? toJSONSchema(schema as unknown as $ZodType, { io: "input" }) : undefined);
  if (!converted)
    throw new Error(
      `This ${standard?.vendor} schema does not implement Standard JSON Schema. Use a version that does, such as zod 4, or give a JSON Schema.`,
    );
  const { $schema: _, ...rest } = converted;
  return JSON.parse(JSON.stringify(rest, (key, value) => (isIdleBound(key, value) ? undefined : value)));
}

/** zod gives every integer these bounds, which cost tokens and tell a model nothing. */
const isIdleBound = (key: string, value: unknown) =>
  (key === "minimum" && value === Number.MIN_SAFE_INTEGER) || (key === "maximum" && value === Number.MAX_SAFE_INTEGER);

function fromFlat(fields: [string, Parameter][]): JsonSchema {
  const required = fields.flatMap(([name, { options }]) =>
    options.required === false || "default" in options ? [] : name,
  );
  const properties = fields.map(([name, { description, options }]) => {
    const { type = "string", required: _, ...keywords } = options;
    return [name, { type, description, ...structuredClone(keywords) }];
  });
  return { type: "object", properties: Object.fromEntries(properties), ...(required.length > 0 && { required }) };
}
