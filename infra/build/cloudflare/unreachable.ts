import type { Plugin } from "esbuild";
import type { Settings } from "../../../shared/config/settings.ts";
import { packageModule } from "../paths.ts";

/** Leaves out the JWT library when no setting asks for it. Should a variable do so later, requests are told what to do. */
export const withoutUnreachable = ({ auth, approvalPage }: Settings): Plugin => ({
  name: "without-unreachable",
  setup(build) {
    if (auth?.jwt || approvalPage?.signIn) return;
    const detail = "This build cannot check JWTs. Set auth.jwt in the config or in wrangler's vars, and build again.";
    const contents = `import { Problem } from ${JSON.stringify(packageModule("shared/util/problem"))};
export function verifyJwt() { throw new Problem("not_configured", ${JSON.stringify(detail)}); }`;
    build.onLoad({ filter: /jwt\.[jt]s$/ }, ({ path }) =>
      path === packageModule("shared/runtime/jwt") ? { contents } : undefined,
    );
  },
});
