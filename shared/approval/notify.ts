import type { Settings } from "../config/settings.ts";
import type { Approval } from "../conversation/history.ts";
import type { ConversationKey } from "../runtime/identity.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { own } from "../util/json.ts";
import { approvalStatus } from "./decision.ts";
import { linkFor } from "./link.ts";
import type { Notification, Notifier } from "./notifier.ts";
import { toReference } from "./reference.ts";

export const notifiersOf = (settings: Settings, approver: string): Notifier[] =>
  [own(settings.approvers, approver)?.notify ?? []].flat();

/** Sends one approver their link. The link is made here and stored nowhere. */
export async function notify(
  runtime: Runtime,
  key: ConversationKey,
  {
    id,
    approval,
    approver,
    notifier,
  }: { id: string; approval: Approval | undefined; approver: string; notifier: number },
  signal: AbortSignal,
): Promise<void> {
  const { settings, env, platform, clock } = runtime;
  if (!approval || approvalStatus(approval, clock.now()) !== "pending") return;
  const send = notifiersOf(settings, approver)[notifier];
  if (!send) throw new Error(`The approver "${approver}" no longer has this notifier.`);
  if (!settings.publicUrl) throw new Error("Set `publicUrl`, from which approvers' links are built.");

  const reference = toReference(key, approval.id);
  const notification: Notification = {
    id,
    approver,
    url: await linkFor(runtime, { reference, approver }),
    conversation: key,
    approval: {
      id: reference,
      tool: approval.call.part.name,
      description: approval.description,
      arguments: approval.arguments,
      question: approval.question?.message,
      requester: approval.call.message.sent.caller,
      expiresAt: new Date(approval.expiresAt).toISOString(),
    },
  };
  await send(structuredClone(notification), { env, signal, sendEmail: platform.sendEmail?.bind(platform) });
}
