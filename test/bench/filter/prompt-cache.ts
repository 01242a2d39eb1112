import { createHash } from "node:crypto";

const price = { plain: 1, write: 1.25, read: 0.1 };
const charactersPerToken = 4;

/** How each API orders a request into blocks, where it writes to the cache, and how far back it looks from there. */
export const cacheRules = {
  anthropic: {
    leastTokens: 4096,
    lookback: 20,
    blocksOf: ({ tools = [], system = [], tool_choice = {}, messages }) => [
      ...tools,
      ...system,
      tool_choice,
      ...messages.flatMap(({ role, content }) => content.map((block) => ({ role, ...block }))),
    ],
    writesAtEnd: (body) => Boolean(body.cache_control),
  },
  openai: {
    leastTokens: 1024,
    lookback: Number.POSITIVE_INFINITY,
    blocksOf: ({ tools = [], parallel_tool_calls, instructions, input }) => [
      ...tools,
      { parallel_tool_calls, instructions },
      ...input,
    ],
    writesAtEnd: (body) => body.prompt_cache_options?.mode !== "explicit",
  },
};

/** The input tokens billed for one conversation's request bodies. The cache starts empty and nothing expires. */
export function billedTokens(bodies, rules) {
  const cached = new Set();
  let billed = 0;
  for (const body of bodies) {
    const hash = createHash("sha256");
    let tokens = 0;
    const prefixes = rules.blocksOf(body).map(({ cache_control, ...block }, at, blocks) => {
      const json = JSON.stringify(block);
      tokens += json.length / charactersPerToken;
      const marked = cache_control || (at === blocks.length - 1 && rules.writesAtEnd(body));
      return { at, tokens, marked, id: hash.update(json).copy().digest("hex") };
    });
    const marks = prefixes.filter((prefix) => prefix.marked && prefix.tokens >= rules.leastTokens);
    const isInReach = ({ at }) => marks.some((mark) => at <= mark.at && mark.at - at < rules.lookback);
    const read = prefixes.findLast((prefix) => cached.has(prefix.id) && isInReach(prefix))?.tokens ?? 0;
    const stored = marks.at(-1)?.tokens ?? 0;
    billed += read * price.read + (stored - read) * price.write + (tokens - stored) * price.plain;
    for (const { id } of marks) cached.add(id);
  }
  return billed;
}
