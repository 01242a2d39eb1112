import { Problem } from "../util/problem.ts";
import { variable } from "./identity.ts";
import { lackFor, modelsOf } from "./models.ts";
import type { Runtime } from "./runtime.ts";

/** Refuses to serve, naming what is missing, so that no message is accepted that could never be answered. */
export function assertReady(runtime: Runtime): void {
  const { env, settings } = runtime;
  const secrets = ["TOOLROUND_API_KEY", "TOOLROUND_SECRET", settings.auth?.jwt?.secretEnv];
  const missing = new Set(secrets.filter((name) => name && !variable(env, name)));
  for (const agent of settings.agents.values()) {
    const [model] = modelsOf(runtime, agent);
    missing.add(model ? lackFor(runtime, model) : "a model (set TOOLROUND_MODEL and its provider's key)");
  }
  if (!settings.publicUrl && Object.values(settings.approvers ?? {}).some(({ notify }) => notify))
    missing.add("publicUrl, from which approvers' links are built");
  missing.delete(undefined);
  if (missing.size > 0) throw new Problem("not_configured", `This deployment lacks ${[...missing].join("; ")}.`);
}
