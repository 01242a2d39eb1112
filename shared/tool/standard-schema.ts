import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";

type StandardProps = StandardSchemaV1["~standard"] & Partial<StandardJSONSchemaV1["~standard"]>;

/** The Standard Schema interface of a value that has one. Some libraries' schemas are functions. */
export const standardOf = (schema: unknown): StandardProps | undefined =>
  (schema as { "~standard"?: StandardProps } | null | undefined)?.["~standard"];
