import { type Caller, endUser, isLegalOwner, operator, variable } from "../../shared/runtime/identity.ts";
import { matchesSecret } from "../../shared/util/crypto.ts";
import { Problem } from "../../shared/util/problem.ts";
import type { ApiContext } from "./context.ts";
import { asciiHeader } from "./input.ts";

/** The operator's key, alone or with `Toolround-User`, or an end user's JWT. */
export async function authenticate(c: ApiContext): Promise<Caller | undefined> {
  const { env, settings, clock } = c.get("runtime");
  const token = /^Bearer +(\S+)$/i.exec(c.req.header("Authorization") ?? "")?.[1];
  if (!token) return undefined;
  const user = asciiHeader(c, "Toolround-User");

  const key = variable(env, "TOOLROUND_API_KEY");
  if (key && matchesSecret(token, key)) return user === undefined ? operator : endUser(user);

  if (!settings.auth?.jwt) return undefined;
  const { verifyJwt } = await import("../../shared/runtime/jwt.ts");
  const caller = await verifyJwt(token, settings.auth.jwt, env, clock.now());
  if (user !== undefined) throw new Problem("forbidden", "Toolround-User needs the operator's key.");
  return caller;
}

/** A host app may sign people in with a cookie, which a browser also sends when another site's page posts to us. */
export function assertNotForged(c: ApiContext): void {
  if (c.req.method === "GET" || !c.req.header("Sec-Fetch-Site")?.endsWith("-site")) return;
  if (c.get("runtime").settings.cors?.origins?.includes(c.req.header("Origin") ?? "")) return;
  throw new Problem("forbidden", "This request comes from a page whose origin is not in cors.origins.");
}

/** The owner that `?owner=` names. Only the operator may name another than themselves. */
export function namedOwner(c: ApiContext): string | undefined {
  const owner = c.req.query("owner");
  const caller = c.get("caller");
  if (owner === undefined || owner === caller.owner) return owner;
  if (caller.kind !== "operator") throw new Problem("forbidden", "Only the operator can use ?owner=.");
  if (/^(user|jwt|webhook):./.test(owner) && isLegalOwner(owner)) return owner;
  throw new Problem("invalid_request", "?owner= takes a conversation's `owner`, such as user:ID or webhook:NAME.");
}

/** Whose conversations a listing shows. The operator sees everyone's unless they name an owner. */
export function listedOwner(c: ApiContext): string | undefined {
  const caller = c.get("caller");
  return namedOwner(c) ?? (caller.kind === "operator" ? undefined : caller.owner);
}
