import { requiredVariable } from "./sender.ts";
import { postSigned } from "./standard.ts";
import type { Callback } from "./webhook.ts";

/** `urlEnv` names a variable, for an address that is itself a secret. `secretEnv` holds `whsec_…`. */
export type CallbackOptions = ({ url: string } | { urlEnv: string }) & { secretEnv: string };

/** Posts each turn's report as a Standard Webhook. */
export function webhookCallback(options: CallbackOptions): Callback {
  const callback: Callback = (report, { env, signal }) =>
    postSigned({
      url: "url" in options ? options.url : requiredVariable(env, options.urlEnv),
      secret: requiredVariable(env, options.secretEnv),
      id: report.id,
      payload: { type: `turn.${report.status}`, data: report },
      signal,
    });
  callback.variables = "url" in options ? [options.secretEnv] : [options.urlEnv, options.secretEnv];
  return callback;
}
