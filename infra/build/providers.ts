import { pathToFileURL } from "node:url";
import { resolveSettings, type Settings } from "../../shared/config/settings.ts";
import { knownProviders, modelFromKeys, offlineModel, splitModel } from "../../shared/providers/names.ts";
import { messageOf } from "../../shared/util/errors.ts";
import { type JsonSchema, sameJson } from "../../shared/util/json.ts";
import { failOn } from "./build-error.ts";
import type { ProjectTool } from "./catalog.ts";
import { packageModule } from "./paths.ts";
import type { Project } from "./project.ts";
import { suggest } from "./suggest.ts";

const offline = splitModel(offlineModel).provider;

/** A crewmate may be given any model that `models` names. */
const modelsOf = ({ agents, models = {} }: Settings) => [
  ...[...agents.values()].flatMap(({ model, fallbacks = [] }) => [model, ...fallbacks]),
  ...Object.keys(models),
];

/**
 * The providers to bundle: those that a setting names, and for an agent without a model those whose key is set.
 * The build may see variables that the app will not, so whatever it would then fall back on is bundled too.
 */
export function providersOf(project: Project, local: boolean): string[] {
  const layers = [project.settings, resolveSettings(project.config, {}, project.flags)];
  const models = [...new Set(layers.flatMap(modelsOf).flatMap((model) => model ?? []))];
  const standIn = local ? [offline] : [];
  failOn(models.flatMap((model) => problemWith(model, [...Object.keys(knownProviders), ...standIn]) ?? []));
  if (modelsOf(project.settings).includes(undefined)) {
    const fromKeys = Object.entries(project.env).flatMap(([name, value]) => modelFromKeys({ [name]: value }) ?? []);
    models.push(...(fromKeys.length > 0 || local ? fromKeys : ["anthropic/"]));
  }
  return [...new Set([...models.map((model) => splitModel(model).provider), ...standIn])].sort();
}

function problemWith(name: string, known: string[]): string | undefined {
  const { provider, model } = splitModel(name);
  if (!provider || !model) return `The model "${name}" must be written as provider/model, such as "anthropic/${name}".`;
  if (known.includes(provider)) return undefined;
  if (provider === offline) return `The model "${name}" is for local commands and cannot be deployed.`;
  return `The model "${name}" names no known provider. ${suggest(provider, known)}`;
}

type FitSchema = (schema: JsonSchema, options: { strict: boolean }) => JsonSchema;

/** Each tool's entry, with its schema in the dialect of every provider that needs another. */
export async function fitEntries(tools: ProjectTool[], providers: string[]): Promise<ProjectTool["entry"][]> {
  const dialects = await Promise.all(
    providers
      .filter((provider) => provider !== offline)
      .map(async (provider) => {
        const module = await import(pathToFileURL(packageModule(`shared/providers/${provider}/schema`)).href);
        return { provider, fitSchema: module.fitSchema as FitSchema };
      }),
  );
  const problems: string[] = [];
  const entries = tools.map(({ entry, permitted, loader }) => {
    const fitted = (permitted ? dialects : []).flatMap(({ provider, fitSchema }) => {
      try {
        const schema = fitSchema(JSON.parse(entry.schema), { strict: entry.strict === true });
        return sameJson(schema, JSON.parse(entry.schema)) ? [] : [[provider, JSON.stringify(schema)]];
      } catch (error) {
        const wayOut = loader ? ` To do without it, add "${entry.name}" to its server's \`except\`.` : "";
        problems.push(
          `${entry.source}: ${entry.name}: its parameters cannot be sent to ${provider}: ${messageOf(error)}${wayOut}`,
        );
        return [];
      }
    });
    const shares = Object.entries(entry.providerOptions ?? {}).filter(([provider]) => providers.includes(provider));
    return {
      ...entry,
      fitted: fitted.length > 0 ? Object.fromEntries(fitted) : undefined,
      providerOptions: shares.length > 0 ? Object.fromEntries(shares) : undefined,
    };
  });
  failOn(problems);
  return entries;
}
