import { type CallbackOptions, signedPoster } from "../../webhooks/callback.ts";
import type { Notification, Notifier } from "../notifier.ts";

/** Posts the notification as a Standard Webhook. */
export const webhook = (options: CallbackOptions): Notifier =>
  signedPoster<Notification>(options, () => "approval.requested");
