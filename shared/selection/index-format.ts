// An index is a run of little-endian 32-bit numbers, searched where it lies:
//
//   slot count | a hash table of (term hash, start) slots | for each term at its start: length, postings
//
// A posting holds a tool's position and the term's weight for that tool. An empty slot has the start 0.

/** For each term, its weight by the position of the tool. */
export type Postings = Map<string, Map<number, number>>;

const weightBits = 12;
const weightMask = (1 << weightBits) - 1;
const weightScale = 64;

export const emptyHash = 0x811c9dc5 | 0;

/** One step of FNV-1a. */
export const extendHash = (hash: number, code: number): number => Math.imul(hash ^ code, 0x01000193);

export function hashOf(term: string): number {
  let hash = emptyHash;
  for (let i = 0; i < term.length; i++) hash = extendHash(hash, term.charCodeAt(i));
  return hash;
}

export function encodeIndex(postings: Postings): Uint8Array {
  const slots = 2 * postings.size + 1;
  let end = 1 + 2 * slots;
  const length = postings.values().reduce((sum, weights) => sum + 1 + weights.size, end);
  const view = new DataView(new ArrayBuffer(4 * length));
  const write = (at: number, value: number) => view.setInt32(4 * at, value, true);
  write(0, slots);
  for (const [term, weights] of postings) {
    const hash = hashOf(term);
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

/** Calls `visit` for each tool that has the term. */
export function visitPostings(index: DataView, hash: number, visit: (tool: number, weight: number) => void): void {
  const slots = read(index, 0);
  let slot = (hash >>> 1) % slots;
  while (read(index, 2 + 2 * slot) && read(index, 1 + 2 * slot) !== hash) slot = (slot + 1) % slots;
  const start = read(index, 2 + 2 * slot);
  if (!start) return;
  for (let at = start + 1, last = start + read(index, start); at <= last; at++) {
    const posting = read(index, at);
    visit(posting >>> weightBits, (posting & weightMask) / weightScale);
  }
}

const read = (view: DataView, at: number): number => view.getInt32(4 * at, true);
