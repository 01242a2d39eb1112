import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { FromSchema, JSONSchema } from "json-schema-to-ts";
import type { FlatArguments, FlatParameters } from "./parameter.ts";
import type { Tool } from "./tool.ts";

// `infer` keeps the compiler from exploring `FromSchema` while the schema is still a type parameter.
type SchemaArguments<Schema> = Schema extends JSONSchema & { type: "object" }
  ? FromSchema<Schema, { keepDefaultedPropertiesOptional: true }> extends infer Args
    ? Args
    : never
  : Record<string, unknown>;

/** What `execute` receives, given what `parameters` declares. */
export type ArgumentsOf<Declared> = Declared extends StandardSchemaV1
  ? StandardSchemaV1.InferOutput<Declared>
  : Declared extends { toJSONSchema(): infer Schema }
    ? SchemaArguments<Schema>
    : Declared extends FlatParameters
      ? FlatArguments<Declared>
      : SchemaArguments<Declared>;

type Arguments<Declared, Signature> = [Declared] extends [undefined] ? Signature : ArgumentsOf<Declared>;

type Definition<Declared, Args, Deps> = Omit<Tool<Args, Deps>, "parameters" | "execute"> & {
  parameters?: Declared;
  // A property, unlike a method, is checked strictly against the declared parameters.
  execute: (...given: Parameters<Tool<Args, Deps>["execute"]>) => unknown;
};

const brand = Symbol.for("toolround.tool");

/**
 * Declares a tool. `parameters` is a zod or other Standard Schema object, a map of `parameter()`s or a JSON Schema.
 * Without it, the build reads the parameters from the signature of `execute`.
 *
 * @example
 * export default defineTool({
 *   description: "Add two numbers.",
 *   execute: ({ a, b }: { a: number; b: number }) => a + b,
 * });
 */
export function defineTool<
  const Declared extends object | undefined = undefined,
  Signature = Record<string, string>,
  Deps = undefined,
>(definition: Definition<Declared, Arguments<Declared, Signature>, Deps>): Tool<Arguments<Declared, Signature>, Deps> {
  return Object.assign(definition, { [brand]: true });
}

export const isTool = (value: unknown): value is Tool => typeof value === "object" && value !== null && brand in value;
