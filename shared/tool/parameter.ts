import type { Json, JsonObject, JsonSchema } from "../util/json.ts";

interface ValueTypes {
  string: string;
  number: number;
  integer: number;
  boolean: boolean;
  array: Json[];
  object: JsonObject;
}

/** Any other JSON Schema keyword, such as `minimum` or `maxLength`, goes into the field's schema as it is. */
interface Options extends JsonSchema {
  type?: keyof ValueTypes;
  required?: boolean;
  /** Makes the field optional for the model. `execute` gets this value in its place. */
  default?: unknown;
  enum?: readonly Json[];
  items?: Options;
}

const brand = Symbol.for("toolround.parameter");

export interface Parameter<Given extends Options = Options> {
  [brand]: true;
  description: string;
  options: Given;
}

type ValueOf<Given> = Given extends { enum: readonly (infer Choice)[] }
  ? Choice
  : Given extends { items: infer Item }
    ? ValueOf<Item>[]
    : Given extends { type: infer Type extends keyof ValueTypes }
      ? ValueTypes[Type]
      : string;

type MayLack<Given> = Given extends { default: unknown } ? false : Given extends { required: false } ? true : false;

export type FlatParameters = Record<string, Parameter>;

export type FlatArguments<Flat extends FlatParameters> = {
  -readonly [Name in keyof Flat as MayLack<Flat[Name]["options"]> extends true ? never : Name]: ValueOf<
    Flat[Name]["options"]
  >;
} & { -readonly [Name in keyof Flat]?: ValueOf<Flat[Name]["options"]> };

/**
 * One field of a flat `parameters` map: a required string, unless the options say otherwise.
 *
 * @example
 * parameters: { city: parameter("The city"), days: parameter("How many days", { type: "integer", default: 3 }) }
 */
export function parameter<const Given extends Options = Record<never, never>>(
  description: string,
  options = {} as Given,
): Parameter<NoInfer<Given>> {
  return { [brand]: true, description, options };
}

export const isParameter = (value: unknown): value is Parameter =>
  typeof value === "object" && value !== null && brand in value;
