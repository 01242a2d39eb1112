import type { App } from "../../shared/runtime/app.ts";
import { variable } from "../../shared/runtime/identity.ts";
import type { Platform } from "../../shared/runtime/platform.ts";
import { createRuntime, type Runtime } from "../../shared/runtime/runtime.ts";
import { type AwsStore, openAwsStore } from "../../shared/store/dynamodb/index.ts";
import { resourceVariables } from "../../shared/store/dynamodb/schema.ts";
import { sameJson } from "../../shared/util/json.ts";
import { logFailure } from "./log.ts";
import { readSecrets, type Secrets, secretsVariable } from "./secrets-source.ts";

/** A changed secret takes effect after at most this long. */
const secretsLifetime = 5 * 60_000;

export type LoadRuntime = () => Promise<Runtime>;

export function connectStore(): AwsStore {
  function required(name: string): string {
    const value = variable(process.env, name);
    if (!value) throw new Error(`The function lacks the variable ${name}.`);
    return value;
  }
  return openAwsStore({
    table: required(resourceVariables.table),
    bucket: required(resourceVariables.bucket),
    queueUrl: required(resourceVariables.queueUrl),
    warn: (error) => logFailure("warn", "wake_left_to_sweep", error),
  });
}

const sendEmail: Platform["sendEmail"] = async (email) => (await import("./ses.ts")).sendEmail(email);

/** Gives the runtime, which keeps its caches from one invocation to the next until a secret changes. */
export function deploymentLoader({ store, disk }: AwsStore, loadApp: () => Promise<App>): LoadRuntime {
  const own = { ...process.env };
  const source = variable(own, secretsVariable);
  let current: { runtime: Runtime; secrets: Secrets } | undefined;
  let freshUntil = 0;

  async function load(): Promise<Runtime> {
    const secrets = source ? await readSecrets(source) : {};
    if (current && sameJson(secrets, current.secrets)) return current.runtime;
    // The function's own variables win, so no secret can displace its role's credentials or its table.
    const env = { ...secrets, ...own };
    // On Workers, too, code finds its secrets in `process.env`.
    Object.assign(process.env, env);
    const runtime = createRuntime(await loadApp(), { name: "aws", env, store, disk, sendEmail });
    current = { runtime, secrets };
    return runtime;
  }

  return async () => {
    if (current && Date.now() < freshUntil) return current.runtime;
    freshUntil = Date.now() + secretsLifetime;
    return load().catch((error) => {
      if (!current) throw error;
      logFailure("error", "secrets_not_refreshed", error);
      return current.runtime;
    });
  };
}
