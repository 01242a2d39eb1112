import { toBytes } from "../util/bytes.ts";
import type { JsonObject } from "../util/json.ts";
import { Problem } from "../util/problem.ts";

/** Who sent a message. It is stored with the message, so it never holds a token. */
export interface Caller {
  kind: "operator" | "user" | "webhook";
  /** The JWT's subject, the `Toolround-User` header, or the webhook's name. */
  id: string;
  /** Unique across all callers: `operator`, `user:ID`, `jwt:ISSUER#SUBJECT` or `webhook:NAME`. */
  owner: string;
  /** The JWT claims that `auth.jwt.claims` keeps. */
  claims?: JsonObject;
}

export const operator: Caller = { kind: "operator", id: "operator", owner: "operator" };

/** An owner is part of store keys, which are short, and of listing entries, which line feeds divide. */
export const isLegalOwner = (owner: string): boolean =>
  !/\p{Cc}/u.test(owner) && owner.isWellFormed() && toBytes(owner).length <= 300;

/** An end user whom the operator's backend, or a host app, vouches for. */
export function endUser(id: string, claims?: JsonObject): Caller {
  if (typeof id === "string" && id.trim() && isLegalOwner(`user:${id}`))
    return { kind: "user", id, owner: `user:${id}`, claims };
  throw new Problem("invalid_request", "A user id is 1 to 295 bytes, with no control characters.");
}

export interface ConversationKey {
  owner: string;
  id: string;
}

/** One string for a key, at most 429 bytes long. An id never holds a slash, so no two keys share one. */
export const keyToText = ({ owner, id }: ConversationKey): string => `${owner}/${id}`;

export function keyFromText(text: string): ConversationKey {
  const slash = text.lastIndexOf("/");
  return { owner: text.slice(0, slash), id: text.slice(slash + 1) };
}

/** Variables, secrets and platform bindings. */
export type Env = Record<string, unknown>;

/** The text of a variable, or undefined when it is unset or blank. */
export function variable(env: Env, name: string): string | undefined {
  const value = env[name];
  return (typeof value === "string" && value.trim()) || undefined;
}
