import type { Conversation } from "../conversation/conversation.ts";
import type { Event } from "../conversation/events.ts";
import type { Call } from "../conversation/history.ts";
import type { Runtime } from "../runtime/runtime.ts";

/** What a crew tool returns. Its effect is in the log, so it is decided in the very commit that records the call. */
export class Order {
  readonly decide: (scene: { runtime: Runtime; conversation: Conversation; call: Call }) => Event[];

  constructor(decide: Order["decide"]) {
    this.decide = decide;
  }
}
