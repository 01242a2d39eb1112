/** Milliseconds since the epoch, as the API writes them. */
export const toIso = (time: number): string => new Date(time).toISOString();
