import { type Env, variable } from "../../runtime/identity.ts";
import { own } from "../../util/json.ts";
import type { McpServerConfig } from "../config.ts";

/** Where a server is, as the config says it. */
export type Address = Pick<McpServerConfig, "url" | "headers" | "tokenEnv">;

export interface Endpoint {
  url: URL;
  headers: Headers;
  /** Takes the credentials out of a text, such as an error that quotes the request. */
  redact(text: string): string;
}

/** Local commands put addresses here, by server, that must stay out of the bundle. */
export const localServersVariable = "TOOLROUND_LOCAL_MCP_SERVERS";

/** `${NAME}`, as well as the `${env:NAME}` and `${NAME:-default}` that other clients' files use. */
const placeholder = /\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g;

export const withoutPlaceholders = (text: string): string => text.replace(placeholder, "");

export const expand = (text: string, env: Env): string =>
  text.replace(placeholder, (_, name: string, fallback?: string) => {
    const value = variable(env, name) ?? fallback;
    if (value === undefined) throw new Error(`the variable ${name} is not set`);
    return value;
  });

function headersOf({ headers, tokenEnv }: Address): Record<string, string> {
  return { ...headers, ...(tokenEnv && { Authorization: `Bearer \${${tokenEnv}}` }) };
}

/** The variables without which the server cannot be reached. */
export const variablesOf = (address: Address): string[] =>
  [address.url ?? "", ...Object.values(headersOf(address))].flatMap((text) =>
    [...text.matchAll(placeholder)].flatMap(([, name = "", fallback]) => (fallback === undefined ? name : [])),
  );

export function localAddress(server: string, env: Env): Address {
  const address = own<Address>(JSON.parse(variable(env, localServersVariable) ?? "{}"), server);
  if (!address) throw new Error("it works only under Toolround's own local commands, such as `toolround dev`");
  return address;
}

/** Its errors quote no value. */
export function endpointOf(address: Address, env: Env): Endpoint {
  const url = URL.parse(expand(address.url ?? "", env));
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error("its url must start with https:// or http://");
  if (url.username || url.password) throw new Error("its url holds a password, which belongs in `headers`");
  const headers = new Headers();
  for (const [name, template] of Object.entries(headersOf(address))) {
    const value = expand(template, env);
    if (/[^\t\x20-\x7e]/.test(value)) throw new Error(`its header ${name} holds a character that is not plain ASCII`);
    headers.set(name, value);
  }
  const secrets = [
    ...variablesOf(address).map((name) => variable(env, name) ?? ""),
    ...[...headers.values()].map((value) => value.replace(/^\w+ /, "")),
    ...url.searchParams.values(),
  ].filter((value) => value.length >= 6);
  return { url, headers, redact: (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, "***"), text) };
}
