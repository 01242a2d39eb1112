// An index is a run of little-endian 32-bit numbers, searched where it lies:
//
//   slot count | a hash table of (key hash, start) slots | for each key at its start: length, postings
//
// A posting holds a tool's position, or a topic's number, and a weight of up to 4. An empty slot has the start 0.

/** For each key, the weights by tool or topic. */
export type Postings = Map<string, Map<number, number>>;

/** A term is its own key, and lists tools. These make the other keys. */
export const keys = {
  /** Lists the tool of that name. */
  name: (name: string) => `=${name.toLowerCase()}`,
  /** Lists the tools whose names begin with this word, such as those of one MCP server. */
  family: (name: string) => `^${name.split("_", 1)[0]?.toLowerCase()}`,
  /** Lists the topics that a term suggests. */
  suggests: (term: string) => `~${term}`,
  /** Lists the tools that are about a topic. */
  topic: (topic: number) => `#${topic}`,
};

const weightBits = 12;
const weightMask = (1 << weightBits) - 1;
const weightScale = 1024;

const emptyHash = 0x811c9dc5 | 0;

/** One step of FNV-1a. */
export const extendHash = (hash: number, code: number): number => Math.imul(hash ^ code, 0x01000193);

export function hashOf(key: string): number {
  let hash = emptyHash;
  for (let i = 0; i < key.length; i++) hash = extendHash(hash, key.charCodeAt(i));
  return hash;
}

export function encodeIndex(postings: Postings): Uint8Array {
  const slots = Math.ceil(1.5 * postings.size) + 1;
  let end = 1 + 2 * slots;
  const length = postings.values().reduce((sum, weights) => sum + 1 + weights.size, end);
  const view = new DataView(new ArrayBuffer(4 * length));
  const write = (at: number, value: number) => view.setInt32(4 * at, value, true);
  write(0, slots);
  for (const [key, weights] of postings) {
    const hash = hashOf(key);
    let slot = (hash >>> 1) % slots;
    while (read(view, 2 + 2 * slot)) slot = (slot + 1) % slots;
    write(1 + 2 * slot, hash);
    write(2 + 2 * slot, end);
    write(end++, weights.size);
    for (const [tool, weight] of weights) {
      write(end++, (tool << weightBits) | Math.min(weightMask, Math.ceil(weight * weightScale)));
    }
  }
  return new Uint8Array(view.buffer);
}

export const openIndex = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export const hasKey = (index: DataView, hash: number): boolean => startOf(index, hash) > 0;

/** Calls `visit` for each posting of the key with this hash, and tells whether there is such a key. */
export function visitPostings(index: DataView, hash: number, visit: (id: number, weight: number) => void): boolean {
  const start = startOf(index, hash);
  if (!start) return false;
  for (let at = start + 1, last = start + read(index, start); at <= last; at++) {
    const posting = read(index, at);
    visit(posting >>> weightBits, (posting & weightMask) / weightScale);
  }
  return true;
}

function startOf(index: DataView, hash: number): number {
  const slots = read(index, 0);
  let slot = (hash >>> 1) % slots;
  while (read(index, 2 + 2 * slot) && read(index, 1 + 2 * slot) !== hash) slot = (slot + 1) % slots;
  return read(index, 2 + 2 * slot);
}

const read = (view: DataView, at: number): number => view.getInt32(4 * at, true);
