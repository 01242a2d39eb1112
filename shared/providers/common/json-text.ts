// Requests are joined as text, so that a long history is neither converted nor serialized again each round.

/** JSON in pieces, which are copied only once, into the request's body. */
export type JsonText = string | readonly JsonText[];

/** The JSON of the items without brackets, ready to be joined with others. Empty for no items. */
export const itemsJson = (items: readonly unknown[]): string => JSON.stringify(items).slice(1, -1);

/** An array of what `itemsJson`, `keptItems` or `JSON.stringify` wrote. */
export function arrayJson(...lists: JsonText[]): JsonText {
  const items = lists.filter((list) => list.length > 0);
  return ["[", items.map((list, i) => (i > 0 ? [",", list] : list)), "]"];
}

/** An object of `fields`, then of `written`, whose values are JSON already and win over fields of the same name. */
export function objectJson(fields: object, written: Record<string, JsonText | undefined>): JsonText {
  const others: Record<string, unknown> = { ...fields };
  const members: JsonText[] = [];
  for (const [key, json] of Object.entries(written)) {
    if (json === undefined) continue;
    others[key] = undefined;
    members.push(`${members.length > 0 ? "," : ""}"${key}":`, json);
  }
  const start = JSON.stringify(others).slice(0, -1);
  return [start, start.length > 1 && members.length > 0 ? "," : "", members, "}"];
}
