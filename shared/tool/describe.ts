import { knownProviders } from "../providers/names.ts";
import type { CatalogTool } from "../runtime/app.ts";
import { digestOf } from "../util/digest.ts";
import { deepMerge, isRecord, type JsonObject, type JsonSchema } from "../util/json.ts";
import { jsonSchemaOf } from "./schema.ts";
import type { Tool } from "./tool.ts";

interface Origin {
  name: string;
  source: string;
  /** The schema inferred from the signature, for a tool without `parameters`. */
  schema?: JsonSchema;
  /** Those that every tool inherits. */
  providerOptions?: JsonObject;
}

/** A tool's entry in the catalogue. Throws if its parameters have no JSON Schema. */
export function describeTool(tool: Tool, origin: Origin): Omit<CatalogTool, "load" | "fitted"> {
  const schema = origin.schema ?? jsonSchemaOf(tool.parameters ?? {});
  const seen = {
    name: origin.name,
    description: tool.description,
    schema: JSON.stringify(schema),
    ...((tool.strict ?? schema.strict === true) && { strict: true }),
    ...optionsByProvider(origin.providerOptions, tool.providerOptions),
  };
  return {
    ...seen,
    source: origin.source,
    digest: digestOf(JSON.stringify(seen)),
    ...(tool.always && { always: true }),
    ...(tool.available && { conditional: true }),
  };
}

function optionsByProvider(inherited: JsonObject = {}, own: JsonObject | null = {}) {
  if (own === null) return {};
  const shares = Object.keys(knownProviders).flatMap((provider) => {
    const below = own[provider] === null ? {} : shareOf(inherited, provider);
    const share = withoutNulls(deepMerge(below, shareOf(own, provider)));
    return Object.keys(share).length > 0 ? [[provider, share] as const] : [];
  });
  return shares.length > 0 ? { providerOptions: Object.fromEntries(shares) } : {};
}

/** Keys that name no provider are for all of them. */
function shareOf(options: JsonObject, provider: string): JsonObject {
  const common = Object.fromEntries(Object.entries(options).filter(([key]) => !Object.hasOwn(knownProviders, key)));
  const particular = options[provider];
  return isRecord(particular) ? deepMerge(common, particular) : common;
}

function withoutNulls(options: JsonObject): JsonObject {
  const kept = Object.entries(options).filter(([, value]) => value !== null);
  return Object.fromEntries(kept.map(([key, value]) => [key, isRecord(value) ? withoutNulls(value) : value]));
}
