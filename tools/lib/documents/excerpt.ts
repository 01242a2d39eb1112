import type { Json } from "toolround";

const MAX_CHARACTERS = 40_000;

/** Keeps the wanted range of a document's pages, rows or lines, by number, until it is as much as a model should get. */
export function excerpt(from = 1, to = Number.POSITIVE_INFINITY) {
  if (to < from) throw new Error('"to" comes before "from".');
  const content: Record<number, Json> = {};
  let room = MAX_CHARACTERS;
  let next: number | undefined;

  return {
    /** Whether to `add` this one. The first that no longer fits is where the next call goes on. */
    wants(number: number): boolean {
      if (number < from || number > to) return false;
      if (room <= 0) next ??= number;
      return room > 0;
    },
    add(number: number, item: Json): void {
      content[number] = item;
      room -= JSON.stringify(item).length + 10;
    },
    finish(unit: string, total: number) {
      if (from > Math.max(total, 1)) throw new Error(`The document ends at ${unit} ${total}.`);
      return { unit, total, next, content };
    },
  };
}

export type Excerpt = ReturnType<typeof excerpt>;
