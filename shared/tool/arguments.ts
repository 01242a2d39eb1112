import type { OutputSchema } from "../config/config.ts";
import { messageOf } from "../util/errors.ts";
import { isRecord, type JsonObject, type JsonSchema } from "../util/json.ts";
import { isParameter } from "./parameter.ts";
import { standardOf } from "./standard-schema.ts";
import type { Tool } from "./tool.ts";
import { type Fault, unknownFields } from "./unknown-fields.ts";

export type Validated = { value: unknown } | { error: string };

const faultsShown = 10;

/** Checks a call's arguments against the tool, whose JSON Schema is given as text. Never rejects. */
export const validateArguments = (tool: Tool, schema: string, input: JsonObject): Promise<Validated> =>
  validate(tool.parameters, () => JSON.parse(schema), input);

/** Checks a structured answer or a filled-in form. Never rejects. */
export const validateValue = (schema: OutputSchema, value: unknown): Promise<Validated> =>
  validate(schema, async () => (await import("./schema.ts")).jsonSchemaOf(schema), value);

async function validate(
  declared: unknown,
  jsonSchema: () => JsonSchema | Promise<JsonSchema>,
  input: unknown,
): Promise<Validated> {
  try {
    const schema = await jsonSchema();
    // The tool may change what it is given, and the input belongs to the log.
    const copy = structuredClone(input);
    const { value, faults } = await check(declared, schema, copy);
    const all = [...unknownFields(schema, input), ...faults];
    return all.length === 0 ? { value } : { error: explain(all) };
  } catch (error) {
    return { error: `Validation could not finish: ${messageOf(error)}` };
  }
}

async function check(declared: unknown, schema: JsonSchema, value: unknown) {
  const outcome = await standardOf(declared)?.validate(value);
  if (!outcome) {
    const faults = await schemaFaults(schema, value);
    // In plain JSON Schema a default is only a note. In a signature or a `parameter()`, `when` must see what will run.
    if (Object.values(declared ?? {}).every(isParameter)) fillDefaults(schema, value);
    return { value, faults };
  }
  if (!outcome.issues) return { value: outcome.value, faults: [] };
  const faults = outcome.issues.map(({ path = [], message }) => ({
    path: path.map((step) => (typeof step === "object" ? step.key : step)),
    message,
  }));
  // That is all that zod/mini ever says, and zod of a union. The JSON Schema can tell the model more.
  const vague = faults.some(({ message }) => message === "Invalid input");
  const detailed = vague ? await schemaFaults(schema, value).catch(() => []) : [];
  return { faults: detailed.length > 0 ? detailed : faults };
}

function fillDefaults({ properties }: JsonSchema, value: unknown): void {
  if (!isRecord(properties) || !isRecord(value)) return;
  for (const [name, field] of Object.entries(properties as Record<string, JsonSchema>)) {
    if (!Object.hasOwn(value, name) && "default" in field) value[name] = field.default;
    fillDefaults(field, value[name]);
  }
}

/** These only say that something inside failed, which is reported too. */
const summaries = /^(\$ref|allOf|if|(pattern|additional|unevaluated)?properties|(prefix|additional)?items)$/i;

async function schemaFaults(schema: JsonSchema, value: unknown): Promise<Fault[]> {
  const { Validator } = await import("@cfworker/json-schema");
  const { errors } = new Validator(schema, schema.$schema ? undefined : "2020-12", false).validate(value);
  const specific = errors.filter(({ keyword }) => !summaries.test(keyword));
  return (specific.length > 0 ? specific : errors).map(({ instanceLocation, keyword, error }) => ({
    path: instanceLocation.split("/").slice(1).map(decodeURIComponent),
    message: keyword === "false" ? "Not allowed" : error.replace(/^Instance/, "Value"),
  }));
}

function explain(faults: Fault[]): string {
  const lines = faults.slice(0, faultsShown).map(({ path, message }) => {
    const field = path.map(String).join(".").slice(0, 200);
    return field ? `${field}: ${message}` : message;
  });
  if (faults.length > faultsShown) lines.push(`and ${faults.length - faultsShown} more`);
  return lines.join("\n");
}
