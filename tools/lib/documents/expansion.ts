const MAX_MEGABYTES = 50;
/** Deflate expands about a thousandfold at most, so one slice overshoots the limit by little. */
const SLICE_BYTES = 4096;

export class TooLarge extends Error {}

/** Counts the bytes that really come out of one document, whatever its headers claim. */
export function expansionMeter() {
  let size = 0;
  return (chunk: Uint8Array): void => {
    size += chunk.length;
    if (size > MAX_MEGABYTES * 2 ** 20)
      throw new TooLarge(`The document expands past the limit of ${MAX_MEGABYTES} MB.`);
  };
}

export function* slices(bytes: Uint8Array): Generator<[slice: Uint8Array, last: boolean]> {
  for (let at = 0; at < bytes.length; at += SLICE_BYTES)
    yield [bytes.subarray(at, at + SLICE_BYTES), at + SLICE_BYTES >= bytes.length];
}
