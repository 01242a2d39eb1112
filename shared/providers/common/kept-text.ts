import { type Chunk, encoded, splitAtSlots } from "./slots.ts";

// Each request extends the last one, so what was sent before is kept, and only what is new is rendered.

type Piece = string | Chunk;

/** Items that were rendered together. */
interface Run<Item> {
  before: Item | undefined;
  items: readonly Item[];
  pieces: Piece[];
  characters: number;
}

/** In characters. A run of bytes costs a write to the socket, and one that changes is rendered again whole. */
const shortRun = 6000;
const longRun = 32_000;

/** Gives an item's text where that depends on the request, and so cannot be kept. */
type Special<Item> = (item: Item, index: number) => string | undefined;

/**
 * Writes items one after another. `render` may look at nothing but an item and the one before it, since its text is kept
 * for as long as those very objects live. Make one for each way of rendering.
 *
 * A list begins as strings, which are cheapest for a short request, and goes on as bytes, which need no encoding again.
 */
export function keptText<Item extends object>(render: (item: Item, before: Item | undefined) => string) {
  const runs = new WeakMap<Item, Run<Item>>();

  return (items: readonly Item[], special?: Special<Item>): Piece[] => {
    const specials = special ? items.map(special) : [];
    const pieces: Piece[] = [];
    let written = 0;

    function keptRun(start: number): Run<Item> | undefined {
      const run = runs.get(items[start] as Item);
      if (!run) return undefined;
      const next = items[start + run.items.length];
      const stands =
        run.before === items[start - 1] &&
        run.items.every((item, i) => item === items[start + i] && specials[start + i] === undefined);
      // A short run gives way to one that takes in what follows it.
      const grows =
        written >= longRun &&
        run.characters < shortRun &&
        next &&
        !runs.has(next) &&
        !specials[start + run.items.length];
      if (stands && !grows) return run;
      runs.delete(items[start] as Item);
    }

    function newRun(start: number): Run<Item> {
      let text = "";
      let end = start;
      do text += render(items[end] as Item, items[end - 1]);
      while (++end < items.length && specials[end] === undefined && !keptRun(end) && text.length < longRun);
      const run = {
        before: items[start - 1],
        items: items.slice(start, end),
        pieces: written + text.length < longRun || !text ? [text] : splitAtSlots(text).map(encoded),
        characters: text.length,
      };
      runs.set(items[start] as Item, run);
      return run;
    }

    for (let at = 0; at < items.length; ) {
      const text = specials[at];
      const run = keptRun(at) ?? (text === undefined ? newRun(at) : undefined);
      pieces.push(...(run?.pieces ?? [text ?? ""]));
      written += run?.characters ?? 0;
      at += run?.items.length ?? 1;
    }
    return pieces;
  };
}

/** The same for the items of a JSON array, without its brackets. An item whose text is empty is left out. */
export function keptItems<Item extends object>(render: (item: Item) => string) {
  const listed = <Text extends string | undefined>(json: Text) => json && `,${json}`;
  const write = keptText((item: Item) => listed(render(item)));
  return (items: readonly Item[], special?: Special<Item>): Piece[] => {
    const pieces = write(items, special && ((item, i) => listed(special(item, i)))).filter(Boolean);
    const [first] = pieces;
    if (typeof first === "string") pieces[0] = first.slice(1);
    else if (first instanceof Uint8Array) pieces[0] = first.subarray(1);
    return pieces;
  };
}
