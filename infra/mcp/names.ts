import { createHash } from "node:crypto";

export interface RemoteName {
  server: string;
  prefix: string | undefined;
  tool: string;
}

/** What every provider accepts. */
const longestName = 64;
const hashLength = 8;
const shortestPrefix = 16;

const legal = (text: string) =>
  text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/[^\w-]+/g, "_");

function startOf({ server, prefix = server }: RemoteName): string {
  return prefix === "" ? "" : legal(prefix).replace(/(?<![_-])$/, "_");
}

const leadingLetter = (name: string) => name.replace(/^(?![A-Za-z_])/, "_");

const plainName = (remote: RemoteName) => leadingLetter(startOf(remote) + remote.tool);

/** The hash is of the names as the server has them, so whatever was cut or replaced still tells tools apart. */
function hashedName(remote: RemoteName): string {
  const hash = createHash("sha256").update(JSON.stringify([remote.server, remote.tool]));
  const room = longestName - hashLength - 1;
  const tool = legal(remote.tool);
  const start = startOf(remote).slice(0, Math.max(room - tool.length, shortestPrefix));
  return `${leadingLetter(start + tool).slice(0, room)}_${hash.digest("hex").slice(0, hashLength)}`;
}

/** Gives each tool a legal name of its own, which depends on no order, and on other tools only where they clash. */
export function namer(all: RemoteName[], taken: string[]): (remote: RemoteName) => string {
  const claims = Map.groupBy([...taken, ...all.map(plainName)], (name) => name);
  return (remote) => {
    const name = plainName(remote);
    const fits = name === legal(name) && name.length <= longestName && claims.get(name)?.length === 1;
    return fits ? name : hashedName(remote);
  };
}
