import { listedCatalog } from "../../../infra/search-index/listed-catalog.ts";
import { chooseOffer } from "../../../shared/selection/offer.ts";

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** What the first turn of a conversation is offered, for each of a set's requests. Shares are in percent. */
export async function measureQuality({ name, tools, requests, baseline }) {
  const started = performance.now();
  const catalog = await listedCatalog(tools);
  const buildMs = performance.now() - started;
  const offers = [];
  for (const { query, tools: needed } of requests) {
    const { picked } = await chooseOffer(catalog, { text: query, inPlay: new Map(), required: [], maxTools: 128 });
    offers.push({ needed, picked });
  }
  const real = offers.filter(({ needed }) => needed.length > 0);
  const smallTalk = offers.filter(({ needed }) => needed.length === 0);
  const single = real.filter(({ needed }) => needed.length === 1);
  const found = ({ needed, picked }, within) => needed.filter((tool) => picked.slice(0, within).includes(tool)).length;
  const recall = (within) => 100 * mean(real.map((offer) => found(offer, within) / offer.needed.length));
  const medianSize = (some) => median(some.map(({ picked }) => picked.length));
  return {
    set: name,
    tools: tools.length,
    recallAt10: recall(10),
    recallAt30: recall(30),
    missesOverBaseline: baseline && (100 - recall(30)) / (100 - baseline),
    silentSmallTalk: 100 * mean(smallTalk.map(({ picked }) => Number(picked.length === 0))),
    offeredForOne: medianSize(single),
    offeredWhenFirst: medianSize(single.filter((offer) => found(offer, 1))),
    indexKiB: (await catalog.app.index()).length / 1024,
    buildMs,
  };
}
