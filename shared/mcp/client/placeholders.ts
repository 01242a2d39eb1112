import { type Env, variable } from "../../runtime/identity.ts";

/** `${NAME}`, as well as the `${env:NAME}` and `${NAME:-default}` that other clients' files use. */
const placeholder = /\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g;

export const variablesIn = (text: string): { name: string; fallback?: string }[] =>
  [...text.matchAll(placeholder)].map(([, name = "", fallback]) => ({ name, fallback }));

function refuse(name: string): never {
  throw new Error(`the variable ${name} is not set`);
}

export const expand = (text: string, env: Env, whenUnset: (name: string) => string = refuse): string =>
  text.replace(placeholder, (_, name: string, fallback?: string) => variable(env, name) ?? fallback ?? whenUnset(name));
