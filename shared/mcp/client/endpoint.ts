import { type Env, variable } from "../../runtime/identity.ts";
import { own } from "../../util/json.ts";
import type { McpServerConfig } from "../config.ts";
import { credentialHider, headersOf, hiding, withoutScheme } from "./credentials.ts";
import { expand, variablesIn } from "./placeholders.ts";

/** Where a server is, as the config says it. A bridged program's `args` and `env` tell which credentials it holds. */
export type Address = Pick<McpServerConfig, "url" | "headers" | "tokenEnv" | "args" | "env">;

export interface Endpoint {
  url: URL;
  headers: Headers;
  hideCredentials(text: string): string;
  /** For an error, which may quote the request: it hides whatever else might be secret too. */
  redact(text: string): string;
}

/** Local commands put addresses here, by server, that must stay out of the bundle. */
export const localServersVariable = "TOOLROUND_LOCAL_MCP_SERVERS";

/** The variables without which the server cannot be reached. */
export const variablesOf = (address: Address): string[] =>
  [address.url ?? "", ...Object.values(headersOf(address))]
    .flatMap(variablesIn)
    .flatMap(({ name, fallback }) => (fallback === undefined ? name : []));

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
    ...[...headers.values()].map(withoutScheme),
    ...url.searchParams.values(),
  ].filter((value) => value.length >= 6);
  const hideCredentials = credentialHider(address, env);
  return { url, headers, hideCredentials, redact: (text) => hiding(secrets)(hideCredentials(text)) };
}
