// Requests are joined as text, so that a long history is neither converted nor serialized again each round.

/** Renders each value once, for as long as that very object lives. Make one for each way of rendering. */
export function once<K extends object, V>(render: (key: K) => V): (key: K) => V {
  const kept = new WeakMap<K, V>();
  return (key) => {
    let value = kept.get(key);
    if (value === undefined) {
      value = render(key);
      kept.set(key, value);
    }
    return value;
  };
}

/** The JSON of the items without brackets, ready to be joined with others. Empty for no items. */
export const itemsJson = (items: readonly unknown[]): string => JSON.stringify(items).slice(1, -1);

/** An array of what `itemsJson` or `JSON.stringify` wrote. */
export function arrayJson(pieces: readonly string[]): string {
  // `join` would copy the whole history once more than the final body does anyway.
  let items = "";
  for (const piece of pieces) if (piece) items += items ? `,${piece}` : piece;
  return `[${items}]`;
}

/** An object of `fields`, then of `written`, whose values are JSON already and win over fields of the same name. */
export function objectJson(fields: object, written: Record<string, string | undefined>): string {
  const members = Object.entries(written).filter(([, json]) => json !== undefined);
  const others = { ...fields, ...Object.fromEntries(members.map(([key]) => [key, undefined])) };
  let text = JSON.stringify(others).slice(0, -1);
  for (const [key, json] of members) text += `${text.length > 1 ? "," : ""}"${key}":${json}`;
  return `${text}}`;
}
