import type { Env } from "../runtime/identity.ts";
import { requiredVariable } from "./sender.ts";
import { postSigned } from "./standard.ts";
import type { Callback, TurnReport } from "./webhook.ts";

/** `urlEnv` names a variable, for an address that is itself a secret. `secretEnv` holds `whsec_…`. */
export type CallbackOptions = ({ url: string } | { urlEnv: string }) & { secretEnv: string };

/** Gives a function that posts `{ type, data }` as a Standard Webhook, under the data's id. */
export function signedPoster<Data extends { id: string }>(options: CallbackOptions, typeOf: (data: Data) => string) {
  const post = async (data: Data, { env, signal }: { env: Env; signal: AbortSignal }) =>
    postSigned({
      url: "url" in options ? options.url : requiredVariable(env, options.urlEnv),
      secret: requiredVariable(env, options.secretEnv),
      id: data.id,
      payload: { type: typeOf(data), data },
      signal,
    });
  return Object.assign(post, { variables: [...("url" in options ? [] : [options.urlEnv]), options.secretEnv] });
}

export const webhookCallback = (options: CallbackOptions): Callback =>
  signedPoster(options, ({ status }: TurnReport) => `turn.${status}`);
