import { wakeTime } from "../../shared/conversation/due.ts";
import { encodeCommit } from "../../shared/conversation/encoding.ts";
import type { ConversationKey } from "../../shared/runtime/identity.ts";
import type { Runtime } from "../../shared/runtime/runtime.ts";
import type { AwsStore } from "../../shared/store/dynamodb/index.ts";

/**
 * A stored wake time passes with nothing due when `retention` has since been lengthened or removed. Every sweep would
 * wake the conversation again, so a commit without events, which leaves it idle, replaces that time.
 */
export async function replaceSpentWakeTime(aws: AwsStore, runtime: Runtime, key: ConversationKey): Promise<void> {
  const { conversation, position } = await runtime.open(key);
  const now = runtime.clock.now();
  const wakeAt = wakeTime(conversation.agenda, runtime.settings.retention);
  if (position === 0 || (wakeAt !== undefined && wakeAt <= now)) return;
  const stored = await aws.wakeTimeAt(key, position - 1);
  if (stored !== undefined && stored <= now)
    await aws.store.log.append(key, encodeCommit({ position, at: now, events: [] }), wakeAt);
}
