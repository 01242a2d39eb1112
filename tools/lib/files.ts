import type { ToolContext } from "toolround";

export type Disk = NonNullable<ToolContext["disk"]>;

const MAX_PATH_BYTES = 500;

export function diskOf({ disk }: ToolContext): Disk {
  if (!disk) throw new Error("This deployment stores no files. It needs the DISK binding or TOOLROUND_BUCKET.");
  return disk;
}

/** One spelling for each path, with no slash at either end. The top folder is "". */
export function cleanPath(path: string): string {
  const names = path
    .normalize()
    .split(/[/\\]/)
    .filter((name) => name !== "" && name !== ".");
  if (names.includes("..")) throw new Error('A path cannot hold "..".');
  if (/[\p{Cc}\p{Cs}]/u.test(path)) throw new Error("A path cannot hold control characters.");
  const clean = names.join("/");
  if (new TextEncoder().encode(clean).length > MAX_PATH_BYTES)
    throw new Error(`A path is limited to ${MAX_PATH_BYTES} bytes.`);
  return clean;
}

export async function readStored(disk: Disk, path: string) {
  const bytes = await disk.get(path);
  if (!bytes) throw new Error(`There is no file "${path}".`);
  return bytes;
}

/** The newest file of the conversation that has this name or id. */
export async function readAttached({ attachments }: ToolContext, name: string) {
  const files = attachments.list();
  const file = files.findLast(({ id }) => id === name) ?? files.findLast((file) => file.name === name);
  if (file) return { ...file, bytes: await attachments.read(file.id) };
  throw new Error(
    `There is no attachment "${name}". The conversation has: ${files.map((file) => file.name).join(", ") || "none"}.`,
  );
}
