import { type Disk, readStored } from "./files.ts";

// A bucket has only keys. A folder is the start that keys share, and an empty one is a key that ends in a slash.

const MAX_FILES_AT_ONCE = 1000;

const taken = (path: string) => new Error(`"${path}" exists already. Choose another path, or write with overwrite.`);

export async function list(disk: Disk, folder: string, cursor?: string) {
  const page = await disk.list({ prefix: folder && `${folder}/`, cursor, limit: 200 });
  if (folder && !cursor && !page.cursor && page.items.length === 0) throw new Error(`There is no folder "${folder}".`);
  const files = page.items.map(({ key, size, modifiedAt }) => ({
    path: key,
    size,
    modified: new Date(modifiedAt).toISOString(),
  }));
  return { files, cursor: page.cursor };
}

/** The text of a UTF-8 file, or undefined for any other, which decoding would damage. */
export function textOf(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

export async function write(disk: Disk, path: string, bytes: Uint8Array, overwrite = false) {
  if ((await disk.list({ prefix: `${path}/`, limit: 1 })).items.length > 0) throw new Error(`"${path}" is a folder.`);
  await checkFolders(disk, path);
  if (overwrite) await disk.put(path, bytes);
  else if (!(await disk.create(path, bytes))) throw taken(path);
  return { written: path, size: bytes.length };
}

export async function createFolder(disk: Disk, path: string) {
  await checkFolders(disk, `${path}/`);
  await disk.create(`${path}/`, new Uint8Array());
  return { created: `${path}/` };
}

export async function replace(disk: Disk, path: string, oldText: string, newText: string) {
  const text = textOf(await readStored(disk, path));
  if (text === undefined) throw new Error(`"${path}" is not UTF-8 text.`);
  if (!oldText) throw new Error("old_text cannot be empty.");
  const hasCrlf = text.includes("\r\n") && !/(?<!\r)\n/.test(text);
  const asInFile = (given: string) => (hasCrlf ? given.replace(/\r?\n/g, "\r\n") : given);
  const pieces = text.split(asInFile(oldText));
  if (pieces.length !== 2)
    throw new Error(`old_text must occur once in "${path}", but occurs ${pieces.length - 1} times.`);
  return write(disk, path, new TextEncoder().encode(pieces.join(asInFile(newText))), true);
}

/** Copies every file before it deletes any, so a failure loses nothing. */
export async function move(disk: Disk, path: string, destination: string) {
  if (`${destination}/`.startsWith(`${path}/`)) throw new Error(`"${path}" cannot move into itself.`);
  const keys = await keysAt(disk, path);
  if ((await find(disk, destination)).length > 0)
    throw new Error(`"${destination}" exists already. Give the whole new path.`);
  await checkFolders(disk, destination);
  for (const key of keys) {
    const copy = destination + key.slice(path.length);
    if (!(await disk.create(copy, await readStored(disk, key)))) throw taken(copy);
  }
  for (const key of keys) await disk.delete(key);
  return { moved: keys.length, to: destination };
}

export async function remove(disk: Disk, path: string) {
  const keys = await keysAt(disk, path);
  for (const key of keys) await disk.delete(key);
  return { deleted: keys.length };
}

async function keysAt(disk: Disk, path: string): Promise<string[]> {
  const keys = await find(disk, path);
  if (keys.length === 0) throw new Error(`There is no file or folder "${path}".`);
  if (keys.length > MAX_FILES_AT_ONCE)
    throw new Error(`"${path}" holds more than ${MAX_FILES_AT_ONCE} files. Take it in parts.`);
  return keys;
}

const isFile = async (disk: Disk, path: string) => (await disk.list({ prefix: path, limit: 1 })).items[0]?.key === path;

/** A bucket would let a file and a folder share a name, and deleting the one could then take the other. */
async function checkFolders(disk: Disk, path: string): Promise<void> {
  for (const { index } of path.matchAll(/\//g)) {
    const folder = path.slice(0, index);
    if (await isFile(disk, folder)) throw new Error(`"${folder}" is a file, so it cannot be a folder.`);
  }
}

/** The file at a path, or else what the folder there holds. */
async function find(disk: Disk, path: string): Promise<string[]> {
  if (await isFile(disk, path)) return [path];
  const keys: string[] = [];
  let cursor: string | undefined;
  do {
    const page = await disk.list({ prefix: `${path}/`, cursor, limit: 1000 });
    keys.push(...page.items.map(({ key }) => key));
    cursor = page.cursor;
  } while (cursor && keys.length <= MAX_FILES_AT_ONCE);
  return keys;
}
