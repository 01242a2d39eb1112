import type { Settings } from "../config/settings.ts";
import { type Env, variable } from "../runtime/identity.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { fromBase64, toBase64, toHex, toText } from "../util/bytes.ts";
import { hmacSha256, matchesSecret } from "../util/crypto.ts";
import { Problem } from "../util/problem.ts";

/** Whom a link lets decide on what. An approval's arguments never change, so its id binds them too. */
export interface Grant {
  /** The approval's public id. */
  reference: string;
  /** Absent in the requester's link. */
  approver?: string;
}

/** A link ends in this many hexadecimal digits. */
export const signatureLength = 32;

const sign = async (secret: string, payload: string): Promise<string> =>
  toHex(await hmacSha256(secret, `approve\n${payload}`)).slice(0, signatureLength);

/** Without `publicUrl` this is a path alone. It never comes from a request's Host header. */
export const linkBase = ({ publicUrl, entry }: Settings): string =>
  (publicUrl ?? entry?.path ?? "").replace(/\/+$/, "");

export async function linkFor({ env, settings }: Runtime, { reference, approver = "" }: Grant): Promise<string> {
  const secret = variable(env, "TOOLROUND_SECRET");
  if (!secret) throw new Problem("not_configured", "This deployment lacks TOOLROUND_SECRET.");
  const payload = `${reference}~${toBase64(approver, "base64url")}`;
  return `${linkBase(settings)}/approve/${payload}~${await sign(secret, payload)}`;
}

/** Links signed with `TOOLROUND_SECRET_PREVIOUS` still work, so the secret can be rotated while some are open. */
export async function readToken(env: Env, token: string): Promise<Grant | undefined> {
  const [, payload, reference, approver, signature] =
    /^(([\w.-]{1,700})~([\w-]{0,400}))~([0-9a-f]+)$/.exec(token) ?? [];
  if (!payload || !reference || !signature) return undefined;
  for (const name of ["TOOLROUND_SECRET", "TOOLROUND_SECRET_PREVIOUS"]) {
    const secret = variable(env, name);
    if (secret && matchesSecret(signature, await sign(secret, payload)))
      return { reference, approver: approver ? toText(fromBase64(approver)) : undefined };
  }
}
