import type { StoredCommit } from "../store/store.ts";
import type { Commit, Event } from "./events.ts";

const format = 1;

/** A commit is the JSON text `[format, time, events]`. As text, no store can reorder the keys that a provider signed. */
export const encodeCommit = ({ position, at, events }: Commit): StoredCommit => ({
  position,
  data: JSON.stringify([format, at, events]),
});

export function decodeCommit({ position, data }: StoredCommit): Commit {
  const [version, at, events]: [number, number, Event[]] = JSON.parse(data);
  if (version !== format)
    throw new Error(`This conversation is stored in format ${version}. Upgrade Toolround to open it.`);
  return { position, at, events };
}
