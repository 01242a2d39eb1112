import type { Caller } from "../runtime/identity.ts";

// How people and times are put in words, on the page and in notifications alike.

/** A token's name and address are whatever its holder chose, so the id is always there too. */
export function describeCaller({ kind, id, claims }: Caller): string {
  if (kind === "operator") return "The operator";
  if (kind === "webhook") return `The ${id} webhook`;
  const [first, ...rest] = new Set(
    [claims?.name, claims?.email, id].filter((name) => name && typeof name === "string"),
  );
  return rest.length > 0 ? `${first} (${rest.join(", ")})` : id;
}

/** The reader's time zone is not known, so this is in UTC: "5 Jan 2027, 16:55 UTC". */
export const describeTime = (time: number | string): string =>
  new Date(time).toUTCString().replace(/^\w+, 0?(.+) (\d\d:\d\d):\d\d GMT$/, "$1, $2 UTC");
