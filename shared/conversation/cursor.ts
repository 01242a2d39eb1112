import { Problem } from "../util/problem.ts";

type Delta = { type: "text" | "reasoning"; text: string };

/** How far a client has come: through the log, and through the reply that is being written. */
export class Cursor {
  /** The next commit, and how many of its events the client has. */
  position: number;
  index = 0;
  /** How much it has of one round's unfinished reply. */
  #draft: { round: number; text: number; reasoning: number } | undefined;

  constructor(position: number) {
    this.position = position;
  }

  static parse(id: string, end: number): Cursor {
    const [position = -1, index = 0, round, text = 0, reasoning = 0] = id.split("-").map(Number);
    if (!/^\d{1,15}-\d{1,15}((-\d{1,15}){3})?$/.test(id) || position > end)
      throw new Problem("invalid_request", "Last-Event-ID is not the id of an event of this conversation.");
    const cursor = new Cursor(position);
    cursor.index = index;
    cursor.#draft = round === undefined ? undefined : { round, text, reasoning };
    return cursor;
  }

  toString(): string {
    const draft = this.#draft;
    return `${this.position}-${this.index}${draft ? `-${draft.round}-${draft.text}-${draft.reasoning}` : ""}`;
  }

  moveTo(position: number): void {
    this.position = position;
    this.index = 0;
  }

  step(endsDraft: boolean): void {
    this.index++;
    if (endsDraft) this.#draft = undefined;
  }

  /** Gives the part of a piece of text that is new to the client. At each yield, the cursor stands just after that event. */
  *extend(round: number, { type, offset, text }: Delta & { offset: number }): Generator<Delta | { type: "reset" }> {
    if (this.#draft?.round !== round) yield* this.withdraw();
    const had = this.#draft?.[type] ?? 0;
    if (offset > had || offset + text.length <= had) return;
    this.#draft = { round, text: 0, reasoning: 0, ...this.#draft, [type]: offset + text.length };
    yield { type, text: text.slice(had - offset) };
  }

  *withdraw(): Generator<{ type: "reset" }> {
    if (!this.#draft) return;
    this.#draft = undefined;
    yield { type: "reset" };
  }
}
