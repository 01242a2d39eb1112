import type { Message } from "../conversation/history.ts";
import { catalogOf } from "../runtime/permission.ts";
import type { Catalog } from "../selection/offer-types.ts";
import type { Lease } from "./lease.ts";

/** The tools that a message's turn, and any call that it caused, may use right now. */
export function catalogFor({ runtime, log, conversation }: Lease, { sent }: Message): Catalog {
  return catalogOf(runtime, {
    agent: conversation.history.agent,
    owner: log.key.owner,
    caller: sent.caller,
    narrowing: sent.tools,
    depth: conversation.history.member?.depth,
  });
}
