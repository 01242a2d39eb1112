import type { Plugin } from "rolldown";
import type { Settings } from "../../../shared/config/settings.ts";
import { moduleAt } from "../bundle.ts";
import { packageModule } from "../paths.ts";

/** Leaves out the JWT library when no setting asks for it. Should a variable do so later, requests are told what to do. */
export function withoutUnreachable({ auth, approvalPage }: Settings): Plugin[] {
  if (auth?.jwt || approvalPage?.signIn) return [];
  const detail = "This build cannot check JWTs. Set auth.jwt in the config or in wrangler's vars, and build again.";
  const code = `import { Problem } from ${JSON.stringify(packageModule("shared/util/problem"))};
export function verifyJwt() { throw new Problem("not_configured", ${JSON.stringify(detail)}); }`;
  return [moduleAt(packageModule("shared/runtime/jwt"), code)];
}
