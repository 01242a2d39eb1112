import { type Chunk, chunksOf } from "./slots.ts";

// Each request extends the last one, so what was sent before is kept as bytes, and only what is new is rendered.

/** Items that were rendered together. */
interface Run<Item> {
  before: Item | undefined;
  items: readonly Item[];
  chunks: Chunk[];
  isShort: boolean;
}

/** In characters. Each run costs a write to the socket, and one that changes is rendered again whole. */
const shortRun = 6000;
const longRun = 32_000;

/** Gives an item's text where that depends on the request, and so cannot be kept. */
type Special<Item> = (item: Item, index: number) => string | undefined;

/**
 * Writes items one after another. `render` may look at nothing but an item and the one before it, since its text is kept
 * for as long as those very objects live. Make one for each way of rendering.
 */
export function keptText<Item extends object>(render: (item: Item, before: Item | undefined) => string) {
  const runs = new WeakMap<Item, Run<Item>>();

  return (items: readonly Item[], special?: Special<Item>): Chunk[] => {
    const specials = special ? items.map(special) : [];
    const chunks: Chunk[] = [];
    const isNew = (at: number) => at < items.length && specials[at] === undefined && !runs.has(items[at] as Item);
    // A short run gives way to one that takes in what follows it.
    const stands = (run: Run<Item>, start: number) =>
      run.before === items[start - 1] &&
      run.items.every((item, i) => item === items[start + i] && specials[start + i] === undefined) &&
      !(run.isShort && isNew(start + run.items.length));

    function keptRun(start: number): Run<Item> | undefined {
      const run = runs.get(items[start] as Item);
      if (run && !stands(run, start)) runs.delete(items[start] as Item);
      else return run;
    }

    function newRun(start: number): Run<Item> {
      let text = "";
      let end = start;
      do text += render(items[end] as Item, items[end - 1]);
      while (++end < items.length && specials[end] === undefined && !keptRun(end) && text.length < longRun);
      const run = {
        before: items[start - 1],
        items: items.slice(start, end),
        chunks: text ? chunksOf(text) : [],
        isShort: text.length < shortRun,
      };
      runs.set(items[start] as Item, run);
      return run;
    }

    for (let at = 0; at < items.length; ) {
      const text = specials[at];
      const run = keptRun(at) ?? (text === undefined ? newRun(at) : undefined);
      for (const chunk of run?.chunks ?? chunksOf(text ?? "")) chunks.push(chunk);
      at += run?.items.length ?? 1;
    }
    return chunks;
  };
}

/** The same for the items of a JSON array, without its brackets. An item whose text is empty is left out. */
export function keptItems<Item extends object>(render: (item: Item) => string) {
  const listed = <Text extends string | undefined>(json: Text) => json && `,${json}`;
  const write = keptText((item: Item) => listed(render(item)));
  return (items: readonly Item[], special?: Special<Item>): Chunk[] => {
    const chunks = write(items, special && ((item, i) => listed(special(item, i))));
    if (chunks[0] instanceof Uint8Array) chunks[0] = chunks[0].subarray(1);
    return chunks;
  };
}
