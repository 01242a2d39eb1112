import { type Env, variable } from "../../runtime/identity.ts";
import type { McpServerConfig } from "../config.ts";
import { expand, variablesIn } from "./placeholders.ts";

/** A shorter one could as well be a word of the server's answer. */
const shortestCredential = 12;

export const namesCredential = (name: string): boolean =>
  /auth(?!or(?!iz))|key|token|secret|passw|cookie|signature/i.test(name);

export const headersOf = ({ headers, tokenEnv }: McpServerConfig): Record<string, string> => ({
  ...headers,
  ...(tokenEnv && { Authorization: `Bearer \${${tokenEnv}}` }),
});

/** The headers, query parameters and variables that a server is given, as the config writes them. */
export const fieldsOf = (config: McpServerConfig): [name: string, template: string][] => [
  ...Object.entries({ ...headersOf(config), ...config.env }),
  ...new URLSearchParams(config.url?.split("?")[1]),
];

export const withoutScheme = (value: string): string => value.replace(/^\w+ /, "");

export const hiding = (secrets: string[]) => (text: string) =>
  secrets.reduce((rest, secret) => rest.replaceAll(secret, "***"), text);

/** Takes a server's credentials out of what it says. They are known by their names, so other values stay as they are. */
export function credentialHider(config: McpServerConfig, env: Env): (text: string) => string {
  const fields = fieldsOf(config);
  const templates = [config.url ?? "", ...(config.args ?? []), ...fields.map(([, template]) => template)];
  const named = templates.flatMap(variablesIn).filter(({ name }) => namesCredential(name));
  const values = [
    ...fields
      .filter(([name]) => namesCredential(name))
      .map(([, template]) => withoutScheme(expand(template, env, () => ""))),
    ...named.map(({ name }) => variable(env, name) ?? ""),
  ];
  return hiding(values.filter((value) => value.length >= shortestCredential));
}
