import { oncePerObject } from "../../util/once-per-object.ts";

// Each request extends the last one, so what was sent before is kept, and only what is new is rendered.

/**
 * Writes the items of a JSON array, without its brackets. An item whose text is empty is left out. `special` gives an
 * item's text where that depends on the request, and so cannot be kept. Make one for each way of rendering.
 */
export function keptItems<Item extends object>(render: (item: Item) => string) {
  const kept = oncePerObject(render);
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
