import { getCookie } from "hono/cookie";
import type { Approval } from "../../../shared/conversation/history.ts";
import type { Caller } from "../../../shared/runtime/identity.ts";
import { own } from "../../../shared/util/json.ts";
import { Problem } from "../../../shared/util/problem.ts";
import type { ApiContext } from "../../http/context.ts";

/** With `approvalPage.signIn`, checks that the visitor is the one whose link this is, and gives their name for the record. */
export async function identify(
  c: ApiContext,
  approval: Approval,
  approver: string | undefined,
): Promise<string | undefined> {
  const { settings, env, clock } = c.get("runtime");
  const signIn = settings.approvalPage?.signIn;
  if (!signIn) return undefined;
  const jwt = signIn.jwt ?? settings.auth?.jwt;
  if (!jwt) throw new Problem("not_configured", "approvalPage.signIn needs a `jwt`, or else auth.jwt.");
  // An access proxy makes its header from a cookie, so a header is no proof of intent either.
  if (c.req.method === "POST" && isFromAnotherSite(c, settings.publicUrl))
    throw new Problem("forbidden", "Another site sent this decision. Open the link itself, and decide there.");

  const token =
    c.req.header(signIn.header ?? "Authorization")?.replace(/^Bearer +/i, "") ||
    (signIn.cookie && getCookie(c, signIn.cookie));
  if (!token) throw new Problem("unauthorized", "Nobody is signed in.");
  const { verifyJwt } = await import("../../../shared/runtime/jwt.ts");
  const visitor = await verifyJwt(token, { ...jwt, claims: ["email", "email_verified"] }, env, clock.now());

  const email = emailOf(visitor);
  const isVisitor = (name: string) => name === visitor.id || name.toLowerCase() === email;
  const requester = approval.call.message.sent.caller;
  const isTheirs =
    approver === undefined
      ? requester.owner === visitor.owner || (requester.owner.startsWith("user:") && isVisitor(requester.id))
      : own(settings.approvers, approver)?.identities?.some(isVisitor);
  const name = email ?? visitor.id;
  if (!isTheirs) throw new Problem("forbidden", `You are signed in as ${name}, and this link is for someone else.`);
  return name;
}

function emailOf({ claims }: Caller): string | undefined {
  // Some issuers send the flag as text.
  const isUnverified = String(claims?.email_verified) === "false";
  return typeof claims?.email === "string" && !isUnverified ? claims.email.toLowerCase() : undefined;
}

/** A browser sends at least one of these headers with a POST, and a script sends neither. */
function isFromAnotherSite(c: ApiContext, publicUrl: string | undefined): boolean {
  const site = c.req.header("Sec-Fetch-Site");
  if (site) return site !== "same-origin";
  const origin = c.req.header("Origin");
  return origin !== undefined && origin !== new URL(publicUrl ?? c.req.url).origin;
}
