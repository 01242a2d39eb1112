import type { CatalogTool } from "../runtime/app.ts";
import { finderName, finderSpec } from "./find-tools.ts";
import { openIndex } from "./index-format.ts";
import { toolNamed } from "./named-tools.ts";
import type { Catalog, Offer, OfferRequest } from "./offer-types.ts";
import { readQuery } from "./query.ts";
import { search } from "./search.ts";
import { firstUsable } from "./usable.ts";

/** The most catalogue tools that the filter offers at once. */
const mostOffered = 30;
/** How full an offer is left after it overflowed. Withdrawing tools can cost the cache, so it is done seldom. */
const fillAfterEviction = 0.5;

/** Decides what the model is shown from now on. */
export async function chooseOffer(catalog: Catalog, request: OfferRequest): Promise<Offer> {
  const { app, settings } = catalog;
  const { text, inPlay, required, maxTools } = request;
  if (settings.autoFilter === false) {
    const all = await firstUsable(catalog, app.tools, maxTools + 1);
    if (all.length <= maxTools) return { tools: all, picked: all.map((tool) => tool.name) };
  }

  const index = openIndex(await app.index());
  const byName = (names: Iterable<string>) => [...names].flatMap((name) => toolNamed(index, app.tools, name) ?? []);
  const kept = await firstUsable(catalog, byName(inPlay.keys()));
  const mayFind = settings.findTools !== false;
  const room = maxTools - Number(mayFind);
  const cap = settings.autoFilter === false ? room : Math.min(mostOffered, room);
  const toolsInPlay = kept.some((tool) => !tool.always);
  const fitting = text.trim() ? await search(catalog, text, readQuery(text, { toolsInPlay })) : [];
  const always = app.tools.filter((tool) => tool.always);
  const picked = await firstUsable(catalog, [...byName(required), ...always, ...fitting], cap);

  const tools = withinCap(kept, picked, inPlay, cap);
  const offer = { tools, picked: picked.map((tool) => tool.name) };
  const needsFinder = mayFind && (inPlay.has(finderName) || (await leavesOut(catalog, tools)));
  return needsFinder ? { ...offer, finder: await finderSpec(catalog) } : offer;
}

/** Appends the picks to the tools in play, and on overflow drops the stalest of those. */
function withinCap(kept: CatalogTool[], picked: CatalogTool[], inPlay: OfferRequest["inPlay"], cap: number) {
  const all = [...new Set([...kept, ...picked])];
  if (all.length <= cap) return all;
  const lastUse = (tool: CatalogTool) => inPlay.get(tool.name) ?? 0;
  const latest = Math.max(...kept.map(lastUse));
  const staying = new Set(picked);
  for (const tool of kept.toSorted((a, b) => lastUse(b) - lastUse(a))) {
    // The message may be a follow-up, so the latest turn's tools go only when there is no room at all.
    if (staying.size < (lastUse(tool) === latest ? cap : cap * fillAfterEviction)) staying.add(tool);
  }
  return all.filter((tool) => staying.has(tool));
}

async function leavesOut(catalog: Catalog, offered: CatalogTool[]): Promise<boolean> {
  const isLeftOut = (tool: CatalogTool) => catalog.permitted(tool) && !offered.includes(tool);
  if (catalog.app.tools.some((tool) => !tool.conditional && isLeftOut(tool))) return true;
  return (await firstUsable(catalog, catalog.app.tools.filter(isLeftOut), 1)).length > 0;
}
