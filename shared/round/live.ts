import type { LiveItem } from "../conversation/follow.ts";
import type { ConversationKey } from "../runtime/identity.ts";
import type { LogStore } from "../store/store.ts";
import type { Json } from "../util/json.ts";

const maxProgressCharacters = 10_000;

/** Publishes a round's deltas and progress: the first at once, and then gathered, because each write costs. */
export class Live {
  readonly #publish: (index: number, data: string) => Promise<void>;
  readonly #interval: number;
  readonly #offsets = { text: 0, reasoning: 0 };
  #items: LiveItem[] = [];
  #chunks = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #published: Promise<void> | undefined;
  #closed = false;

  constructor(store: LogStore, key: ConversationKey, round: number) {
    this.#publish = (index, data) => store.publish(key, { round, index, data });
    this.#interval = store.liveInterval;
  }

  delta(type: "text" | "reasoning", text: string): void {
    const last = this.#items.at(-1);
    if (last?.type === type) last.text += text;
    else this.#items.push({ type, offset: this.#offsets[type], text });
    this.#offsets[type] += text.length;
    if (!this.#timer) this.#flush();
  }

  progress(call: string, update: Json): void {
    const json = JSON.stringify(update ?? null);
    if (json.length > maxProgressCharacters) return;
    // Only the latest update of a call matters, which also bounds a tool that reports in a tight loop.
    this.#items = this.#items.filter((item) => item.type !== "progress" || item.call !== call);
    this.#items.push({ type: "progress", call, update: JSON.parse(json) });
    if (!this.#timer) this.#flush();
  }

  /** What has not gone out is dropped: by now the log holds all of it that matters. */
  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    await this.#published;
  }

  #flush(): void {
    this.#timer = undefined;
    if (this.#closed || this.#items.length === 0) return;
    const [index, data] = [this.#chunks++, JSON.stringify(this.#items)];
    this.#items = [];
    // A lost chunk only delays text until the reply is stored.
    const send = () => this.#publish(index, data).catch(() => {});
    this.#published = this.#published ? this.#published.then(send) : send();
    this.#timer = setTimeout(() => this.#flush(), this.#interval);
  }
}
