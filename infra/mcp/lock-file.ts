import { createHash } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import type { McpServerConfig } from "../../shared/mcp/config.ts";
import { toText } from "../../shared/util/bytes.ts";
import { BuildError } from "../build/build-error.ts";
import type { Location } from "../build/location.ts";
import { noteOwnWrite } from "../build/watch.ts";

export const lockName = "toolround.mcp-lock.json";

const pinShape = z.object({
  fingerprint: z.string(),
  protocolVersion: z.string(),
  tools: z.array(
    z.object({ name: z.string(), description: z.string(), inputSchema: z.record(z.string(), z.unknown()) }),
  ),
});

/** What a server offered when it was last asked. */
export type Pin = z.output<typeof pinShape>;
export type PinnedTool = Pin["tools"][number];

export const lockFile = ({ root }: Location): string => join(root, lockName);

/** Notices when a name comes to stand for another server. It is too short to give away what it was made of. */
export function fingerprintOf({ url, command = "", args = [] }: McpServerConfig, { root }: { root: string }): string {
  // The lock file is shared, and these folders differ from one machine to the next.
  const portable = (text: string) => text.replaceAll(root, ".").replaceAll(homedir(), "~");
  const address = url?.split("?")[0] ?? [command, ...args].map(portable);
  return createHash("sha256").update(JSON.stringify(address)).digest("hex").slice(0, 6);
}

export function readPins(location: Location): Map<string, Pin> {
  const path = lockFile(location);
  if (!existsSync(path)) return new Map();
  const text = toText(readFileSync(path));
  try {
    return new Map(
      Object.entries(z.object({ servers: z.record(z.string(), pinShape) }).parse(JSON.parse(text)).servers),
    );
  } catch {
    const fault = /^<{7} /m.test(text) ? "has a merge conflict" : "is damaged";
    throw new BuildError(`${lockName} ${fault}. Restore it, or delete it to pin every server afresh.`);
  }
}

/** Other servers' pins stay, since they may belong to an `--mcp` file that this command was not given. */
export function savePins(location: Location, changed: Map<string, Pin>): void {
  if (changed.size === 0) return;
  const servers = [...new Map([...readPins(location), ...changed])].sort(([a], [b]) => (a < b ? -1 : 1));
  const draft = `${lockFile(location)}.${process.pid}`;
  writeFileSync(draft, `${JSON.stringify({ servers: Object.fromEntries(servers) }, null, 2)}\n`);
  renameSync(draft, lockFile(location));
  noteOwnWrite(lockFile(location));
}
