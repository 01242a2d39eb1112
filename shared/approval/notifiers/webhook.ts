import type { CallbackOptions } from "../../webhooks/callback.ts";
import { requiredVariable } from "../../webhooks/sender.ts";
import { postSigned } from "../../webhooks/standard.ts";
import type { Notifier } from "../notifier.ts";

/** Posts the notification as a Standard Webhook. */
export function webhook(options: CallbackOptions): Notifier {
  const notifier: Notifier = (notification, { env, signal }) =>
    postSigned({
      url: "url" in options ? options.url : requiredVariable(env, options.urlEnv),
      secret: requiredVariable(env, options.secretEnv),
      id: notification.id,
      payload: { type: "approval.requested", data: notification },
      signal,
    });
  notifier.variables = "url" in options ? [options.secretEnv] : [options.urlEnv, options.secretEnv];
  return notifier;
}
