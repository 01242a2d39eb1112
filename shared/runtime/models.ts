import type { Agent } from "../config/settings.ts";
import { knownProviders, modelFromKeys, offlineModel, splitModel } from "../providers/names.ts";
import type { ModelTraits, Provider } from "../providers/provider.ts";
import { own } from "../util/json.ts";
import { Problem } from "../util/problem.ts";
import { variable } from "./identity.ts";
import type { Runtime } from "./runtime.ts";

export interface Model {
  /** `provider/id`. */
  name: string;
  providerName: string;
  id: string;
  provider: Provider;
  traits: ModelTraits;
}

/** An agent's model and then its fallbacks. Only a local command ever gets the offline model unasked. */
export function modelsOf({ app, env }: Runtime, agent: Agent): string[] {
  const first = agent.model ?? modelFromKeys(env) ?? (app.local ? offlineModel : undefined);
  return first ? [first, ...(agent.fallbacks ?? [])] : [];
}

/** What the deployment lacks in order to call this model. */
export function lackFor({ app, env }: Runtime, name: string): string | undefined {
  const { provider } = splitModel(name);
  if (!own(app.providers, provider))
    return `a build that has the provider of ${name} (set \`model\` in the config or TOOLROUND_MODEL, and build again)`;
  const variables = own(knownProviders, provider)?.variables;
  return !variables || variables.some((key) => variable(env, key)) ? undefined : variables.join(" or ");
}

export async function loadModel(runtime: Runtime, name: string): Promise<Model> {
  const { provider: providerName, model: id } = splitModel(name);
  const lack = lackFor(runtime, name);
  const load = own(runtime.app.providers, providerName);
  if (lack || !load) throw new Problem("not_configured", `This deployment lacks ${lack}.`);
  const provider = await load();
  const known = provider.traits(id);
  const overrides = own(runtime.settings.models, name);
  const traits = overrides ? { ...known, ...overrides, quirks: { ...known.quirks, ...overrides.quirks } } : known;
  return { name, providerName, id, provider, traits };
}
