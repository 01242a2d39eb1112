import type { Settings } from "../../shared/config/settings.ts";
import { variablesOf } from "../../shared/mcp/client/endpoint.ts";
import { knownProviders, modelFromKeys, splitModel } from "../../shared/providers/names.ts";
import { type Env, variable } from "../../shared/runtime/identity.ts";

const notifiersOf = ({ approvers = {} }: Settings) => Object.values(approvers).flatMap(({ notify }) => notify ?? []);

/** The addresses that notifiers send e-mail from, without a name such as `Shop <…>`. */
export const emailSenders = (settings: Settings): string[] => [
  ...new Set(notifiersOf(settings).flatMap(({ sender }) => sender?.replace(/^.*<|>.*$/g, "").trim() ?? [])),
];

/** The variables that a deployment cannot do without. One of each inner list will do. */
function neededVariables(settings: Settings, env: Env): string[][] {
  const agents = [...settings.agents.values()];
  const keysOfDefaults = Object.values(knownProviders).flatMap((known) => (known.defaultModel ? known.variables : []));
  const forModels = agents
    .flatMap(({ model, fallbacks = [] }) => [model ?? modelFromKeys(env), ...fallbacks])
    .map((model) => (model ? (knownProviders[splitModel(model).provider]?.variables ?? []) : keysOfDefaults));
  const readers = [
    ...Object.values(settings.webhooks ?? {}),
    ...notifiersOf(settings),
    ...agents.flatMap(({ onTurnEnd }) => onTurnEnd ?? []),
  ];
  const names = [
    "TOOLROUND_API_KEY",
    "TOOLROUND_SECRET",
    settings.auth?.jwt?.secretEnv,
    settings.approvalPage?.signIn?.jwt?.secretEnv,
    ...readers.flatMap(({ variables = [] }) => variables),
    ...Object.values(settings.mcpServers ?? {}).flatMap(variablesOf),
  ];
  const needs = [...names.flatMap((name) => (name ? [[name]] : [])), ...forModels];
  return [...new Map(needs.map((choices) => [choices.join(), choices])).values()];
}

/** The needs that these variables do not meet, each as text. */
export const missingVariables = (settings: Settings, env: Env): string[] =>
  neededVariables(settings, env)
    .filter((choices) => !choices.some((name) => variable(env, name)))
    .map((choices) => choices.join(" or "));
