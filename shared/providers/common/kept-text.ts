// Each request extends the last one, so what was sent before is kept, and only what is new is rendered.

/** Renders each item once, for as long as that very object lives. Make one for each way of rendering. */
export function keptText<Item extends object>(render: (item: Item) => string): (item: Item) => string {
  const kept = new WeakMap<Item, string>();
  return (item) => {
    let text = kept.get(item);
    if (text === undefined) {
      text = render(item);
      kept.set(item, text);
    }
    return text;
  };
}

/**
 * The same for the items of a JSON array, without its brackets. An item whose text is empty is left out. `special` gives
 * an item's text where that depends on the request, and so cannot be kept.
 */
export function keptItems<Item extends object>(render: (item: Item) => string) {
  const kept = keptText(render);
  return (items: readonly Item[], special?: (item: Item, index: number) => string | undefined): string[] => {
    const texts: string[] = [];
    items.forEach((item, i) => {
      const text = special?.(item, i) ?? kept(item);
      if (!text) return;
      if (texts.length > 0) texts.push(",");
      texts.push(text);
    });
    return texts;
  };
}
