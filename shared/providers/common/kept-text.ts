// Each request extends the last one, so what was sent before is kept, and only what is new is rendered.

/** Gives an item's text where that depends on the request, and so cannot be kept. */
type Special<Item> = (item: Item, index: number) => string | undefined;

/**
 * Writes the text of each item. `render` may look at nothing but an item and the one before it, since its text is kept
 * for as long as those very objects live. Make one for each way of rendering.
 */
export function keptText<Item extends object>(render: (item: Item, before: Item | undefined) => string) {
  const kept = new WeakMap<Item, { before: Item | undefined; text: string }>();

  function textOf(item: Item, before: Item | undefined): string {
    const known = kept.get(item);
    if (known && known.before === before) return known.text;
    const text = render(item, before);
    kept.set(item, { before, text });
    return text;
  }

  return (items: readonly Item[], special?: Special<Item>): string[] =>
    items.map((item, i) => special?.(item, i) ?? textOf(item, items[i - 1]));
}

/** The same for the items of a JSON array, without its brackets. An item whose text is empty is left out. */
export function keptItems<Item extends object>(render: (item: Item) => string) {
  const listed = <Text extends string | undefined>(json: Text) => json && `,${json}`;
  const write = keptText((item: Item) => listed(render(item)));
  return (items: readonly Item[], special?: Special<Item>): string[] => {
    const texts = write(items, special && ((item, i) => listed(special(item, i)))).filter(Boolean);
    if (texts[0]) texts[0] = texts[0].slice(1);
    return texts;
  };
}
