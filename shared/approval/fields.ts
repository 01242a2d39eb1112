import type { Approval } from "../conversation/history.ts";
import { isRecord, type Json, type JsonSchema, own, sameJson } from "../util/json.ts";
import { resolved } from "../util/json-schema.ts";

/** One input of the form, made from a schema. */
export interface Field {
  name: string;
  /** Its name in the form. */
  key: string;
  label: string;
  hint: string | undefined;
  kind: "line" | "date" | "text" | "number" | "choice" | "choices" | "json";
  options: { value: Json; label: string }[];
  schema: JsonSchema;
  isRequired: boolean;
  isNullable: boolean;
  /** The argument as it was asked for, or a question's default. */
  value: Json | undefined;
}

const longestLine = 60;

/** The form of a question, or the editable arguments of a call. */
export function fieldsOf({
  question,
  parameters,
  editable = [],
  arguments: input,
}: Pick<Approval, "question" | "parameters" | "editable" | "arguments">): Field[] {
  const root = (question ? question.schema : parameters) ?? {};
  const properties = propertiesOf(root);
  return (question ? Object.keys(properties) : editable).map((name) => {
    const { schema, isNullable } = withoutNull(resolved(own(properties, name), root), root);
    const value = question ? (schema.default as Json | undefined) : own(input, name);
    const options = optionsOf(schema.type === "array" ? resolved(schema.items, root) : schema);
    return {
      name,
      key: `field.${name}`,
      label: question && typeof schema.title === "string" ? schema.title : name,
      hint: hintFor(root, name),
      kind: kindOf(schema, options, value),
      options,
      schema,
      isRequired: listOf(resolved(root, root).required).includes(name),
      isNullable,
      value,
    };
  });
}

/** A field's description may be what says that an amount is in cents. */
export function hintFor(root: JsonSchema, name: string): string | undefined {
  const { description } = withoutNull(resolved(own(propertiesOf(root), name), root), root).schema;
  return typeof description === "string" ? description : undefined;
}

function propertiesOf(root: JsonSchema): Record<string, unknown> {
  const { properties } = resolved(root, root);
  return isRecord(properties) ? properties : {};
}

const listOf = (value: unknown): Json[] => (Array.isArray(value) ? value : []);

function withoutNull(schema: JsonSchema, root: JsonSchema): { schema: JsonSchema; isNullable: boolean } {
  const branches = Array.isArray(schema.type)
    ? schema.type.map((type) => ({ type }))
    : listOf(schema.anyOf ?? schema.oneOf).map((branch) => resolved(branch, root));
  const others = branches.filter(({ type }) => type !== "null");
  const isNullable = others.length < branches.length;
  return { schema: others.length === 1 ? { ...schema, ...others[0] } : schema, isNullable };
}

function optionsOf(schema: JsonSchema): Field["options"] {
  if (schema.type === "boolean") return [true, false].map((value) => ({ value, label: value ? "Yes" : "No" }));
  const option = (value: Json, title: unknown) => ({
    value,
    label: String(title ?? (typeof value === "string" ? value : JSON.stringify(value))),
  });
  if (schema.enum) return listOf(schema.enum).map((value, i) => option(value, listOf(schema.enumNames)[i]));
  const branches = listOf(schema.anyOf ?? schema.oneOf).map((branch) => (isRecord(branch) ? branch : {}));
  const isList = branches.every((branch) => "const" in branch);
  return isList ? branches.map((branch) => option(branch.const ?? null, branch.title)) : [];
}

/** Only an input that can hold the present value is chosen, and JSON can hold any. */
function kindOf({ type, format, maxLength }: JsonSchema, options: Field["options"], value?: Json): Field["kind"] {
  const isOption = (item: Json) => options.some((option) => sameJson(option.value, item));
  const present = value ?? undefined;
  if (options.length > 0 && type === "array") {
    const items = listOf(present);
    return items.every(isOption) && new Set(items).size === items.length ? "choices" : "json";
  }
  if (options.length > 0) return present === undefined || isOption(present) ? "choice" : "json";
  if (type === "number" || type === "integer") return typeof (present ?? 0) === "number" ? "number" : "json";
  const text = present ?? "";
  if (type !== "string" || typeof text !== "string") return "json";
  if (format === "date" && (text === "" || isDate(text))) return "date";
  const isLong = text.length > longestLine || /[\r\n]/.test(text) || (!format && Number(maxLength) > 200);
  return isLong ? "text" : "line";
}

const isDate = (text: string): boolean => /^[1-9]/.test(text) && new Date(text).toJSON()?.slice(0, 10) === text;
