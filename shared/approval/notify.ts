import type { Settings } from "../config/settings.ts";
import type { Approval } from "../conversation/history.ts";
import type { ConversationKey } from "../runtime/identity.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { toHex } from "../util/bytes.ts";
import { sha256 } from "../util/crypto.ts";
import { messageOf } from "../util/errors.ts";
import { own } from "../util/json.ts";
import { toIso } from "../util/time.ts";
import { approvalStatus } from "./decision.ts";
import { linkFor, signatureLength } from "./link.ts";
import type { Notification, Notifier } from "./notifier.ts";
import { toReference } from "./reference.ts";

const notifiersOf = (settings: Settings, approver: string): Notifier[] =>
  [own(settings.approvers, approver)?.notify ?? []].flat();

/** One for each notifier of each approver. */
export const notificationsFor = (settings: Settings, approvers: string[]): { approver: string; notifier: number }[] =>
  approvers.flatMap((approver) => notifiersOf(settings, approver).map((_, notifier) => ({ approver, notifier })));

/** Sends one approver their link, which is made here and stored nowhere. False if there is nothing left to decide. */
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
): Promise<boolean> {
  const { settings, env, platform, clock } = runtime;
  if (!approval || approvalStatus(approval, clock.now()) !== "pending") return false;
  const send = notifiersOf(settings, approver)[notifier];
  if (!send) throw new Error(`The approver "${approver}" no longer has this notifier.`);
  if (!settings.publicUrl) throw new Error("Set `publicUrl`, from which approvers' links are built.");

  const reference = toReference(key, approval.id);
  const notification: Notification = {
    // An approver's name may hold characters that the id of a webhook may not.
    id: `msg_${toHex(await sha256(id)).slice(0, 32)}`,
    approver,
    url: await linkFor(runtime, { reference, approver }),
    conversation: key,
    approval: {
      id: reference,
      tool: approval.call.part.name,
      description: approval.description,
      arguments: approval.arguments,
      question: approval.question?.message,
      caution: approval.caution,
      requester: approval.call.message.sent.caller,
      expiresAt: toIso(approval.expiresAt),
    },
  };
  try {
    await send(structuredClone(notification), { env, signal, sendEmail: platform.sendEmail?.bind(platform) });
    return true;
  } catch (error) {
    // An error may quote the link in any URL or JSON encoding, and its signature reads the same in them all.
    throw new Error(messageOf(error).replaceAll(notification.url.slice(-signatureLength), "[link]"));
  }
}
