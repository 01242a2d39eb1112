import type { Json, JsonObject } from "../util/json.ts";

interface ValueTypes {
  string: string;
  number: number;
  integer: number;
  boolean: boolean;
  array: Json[];
  object: JsonObject;
}

type TypeName = keyof ValueTypes;

const brand = Symbol.for("toolround.parameter");

export interface Parameter<Type extends TypeName = TypeName, Required extends boolean = boolean> {
  [brand]: true;
  description: string;
  type: Type;
  required: Required;
}

export type FlatParameters = Record<string, Parameter>;

export type FlatArguments<Flat extends FlatParameters> = {
  [Name in keyof Flat as Flat[Name]["required"] extends true ? Name : never]: ValueTypes[Flat[Name]["type"]];
} & {
  [Name in keyof Flat as Flat[Name]["required"] extends true ? never : Name]?: ValueTypes[Flat[Name]["type"]];
};

/**
 * One field of a flat `parameters` map: a required string, unless the options say otherwise.
 *
 * @example
 * parameters: { city: parameter("The city"), days: parameter("How many days", { type: "integer", required: false }) }
 */
export function parameter<Type extends TypeName = "string", Required extends boolean = true>(
  description: string,
  options: { type?: Type; required?: Required } = {},
): Parameter<NoInfer<Type>, NoInfer<Required>> {
  const { type = "string" as Type, required = true as Required } = options;
  return { [brand]: true, description, type, required };
}

export const isParameter = (value: unknown): value is Parameter =>
  typeof value === "object" && value !== null && brand in value;
