import type { JWTVerifyGetKey } from "jose";
import { JOSEError } from "jose/errors";
import { createRemoteJWKSet } from "jose/jwks/remote";
import { jwtVerify } from "jose/jwt/verify";
import type { JwtConfig } from "../config/config.ts";
import { toBytes } from "../util/bytes.ts";
import type { JsonObject } from "../util/json.ts";
import { Problem } from "../util/problem.ts";
import { type Caller, type Env, isLegalOwner, variable } from "./identity.ts";

/** Not all of them, because some issuers put tokens into claims, and these are stored. */
const defaultClaims = ["email", "name", "tenant", "tenant_id", "tid", "org_id", "role", "roles", "groups", "scope"];

const keySets = new Map<string, JWTVerifyGetKey>();

/** The end user that a token stands for. It must be signed, unexpired, and from the right issuer to the right audience. */
export async function verifyJwt(token: string, config: JwtConfig, env: Env, now: number): Promise<Caller> {
  const { issuer, audience, claims: kept = defaultClaims } = config;
  if (!issuer || !audience) throw new Problem("not_configured", "auth.jwt needs both an issuer and an audience.");
  const options = { issuer, audience, requiredClaims: ["exp", "sub"], clockTolerance: 5, currentDate: new Date(now) };
  const algorithms = config.jwksUrl ? undefined : ["HS256", "HS384", "HS512"];
  const { payload } = await jwtVerify(token, keyFor(config, env), { ...options, algorithms }).catch((error) => {
    const isOurs = !(error instanceof JOSEError) || /GENERIC|JWKS_(TIMEOUT|INVALID)/.test(error.code);
    if (isOurs) throw new Problem("unavailable", "The keys at auth.jwt.jwksUrl could not be read.", { retryAfter: 5 });
    throw new Problem("unauthorized", `The token was refused: ${error.message}.`);
  });

  const id = payload.sub;
  const owner = `jwt:${issuer}#${id}`;
  if (typeof id !== "string" || !id || !isLegalOwner(owner))
    throw new Problem("unauthorized", "The token's subject is not usable.");
  const claims = Object.entries(payload).filter(([name]) => kept.includes(name));
  return {
    kind: "user",
    id,
    owner,
    claims: claims.length > 0 ? (Object.fromEntries(claims) as JsonObject) : undefined,
  };
}

function keyFor({ jwksUrl, secretEnv }: JwtConfig, env: Env): JWTVerifyGetKey {
  if (jwksUrl) {
    const keys = keySets.get(jwksUrl) ?? createRemoteJWKSet(new URL(jwksUrl));
    keySets.set(jwksUrl, keys);
    return keys;
  }
  const secret = secretEnv && variable(env, secretEnv);
  if (!secret)
    throw new Problem("not_configured", `This deployment lacks ${secretEnv ?? "auth.jwt.jwksUrl or secretEnv"}.`);
  return () => toBytes(secret);
}
