import type { Usage } from "../../conversation/content.ts";

interface CacheCounts {
  cached_tokens?: number;
  cache_write_tokens?: number;
}

/** Both of OpenAI's APIs count cache reads and writes within the input. */
export function usageOf(input = 0, output = 0, cache?: CacheCounts | null): Usage {
  const cacheRead = cache?.cached_tokens ?? 0;
  const cacheWrite = cache?.cache_write_tokens ?? 0;
  return { input: Math.max(input - cacheRead - cacheWrite, 0), output, cacheRead, cacheWrite };
}
