import { listedCatalog } from "../../../infra/search-index/listed-catalog.ts";
import { chooseOffer } from "../../../shared/selection/offer.ts";
import { createTestApp } from "../../../shared/testing/index.ts";
import { anthropic } from "../../support/stand-ins/anthropic.ts";
import { openai } from "../../support/stand-ins/openai.ts";
import { startStandIn } from "../../support/stand-ins/stand-in.ts";
import { prose, scriptedConversations } from "./conversations.ts";
import { billedTokens, cacheRules } from "./prompt-cache.ts";
import { mean } from "./quality.ts";

const tokens = { instructions: 500, result: 300, answer: 150 };

/** Input tokens billed per conversation, for Toolround and for the two usual ways. */
export async function measureBilling(set) {
  const { tools, conversations } = scriptedConversations(set, 4);
  const catalog = await listedCatalog(tools);
  const rows = [];
  for (const [provider, api] of Object.entries({ anthropic, openai })) {
    const bills = [];
    for (const turns of conversations) {
      const ours = await play(provider, api, tools, turns, { autoFilter: true });
      const all = await play(provider, api, tools, turns, { autoFilter: false });
      const anew = await Promise.all(all.map((bodies, i) => filterAnew(catalog, turns[i], bodies)));
      bills.push([ours, all, anew].map((byTurn) => billedTokens(byTurn.flat(), cacheRules[provider])));
    }
    const [toolround, sendAll, anew] = [0, 1, 2].map((way) => mean(bills.map((bill) => bill[way])));
    rows.push({
      set: set.name,
      provider,
      toolround,
      sendAll,
      filterAnew: anew,
      ratio: toolround / Math.min(sendAll, anew),
    });
  }
  return rows;
}

/** The request bodies of each turn. The model calls the turn's tool, and first searches for it if it must. */
async function play(name, api, tools, turns, settings) {
  const standIn = await startStandIn(api);
  const { provider } = await import(`../../../shared/providers/${name}/index.ts`);
  const { fitSchema } = await import(`../../../shared/providers/${name}/schema.ts`);
  const runnable = ({ name, description, parameters }) => [
    name,
    { description, parameters: { ...parameters, required: [] }, execute: () => prose(tokens.result) },
  ];
  const app = createTestApp({
    tools: Object.fromEntries(tools.map(runnable)),
    providers: { [name]: provider },
    fitSchema: { [name]: fitSchema },
    env: standIn.env,
    config: {
      model: api.model,
      instructions: prose(tokens.instructions),
      tools: settings,
      models: { [api.model]: { maxTools: 1000 } },
    },
  });
  try {
    const bodies = [];
    for (const { text, tool } of turns) {
      let due = tool;
      standIn.always((seen) => {
        if (!due) return { text: prose(tokens.answer) };
        if (!seen.tools.some(({ name }) => name === tool))
          return { calls: [{ name: "find_tools", arguments: { query: tool } }] };
        due = undefined;
        return { calls: [{ name: tool }] };
      });
      const { status, error } = await app.send(text);
      if (status !== "idle") throw new Error(`The turn "${text}" failed: ${JSON.stringify(error)}`);
      bodies.push(standIn.requests.splice(0).map(({ body }) => body));
    }
    return bodies;
  } finally {
    await standIn.close();
  }
}

/** Cuts the full list down to this filter's picks for the one message, and for free adds the tool that is needed. */
async function filterAnew(catalog, { text, tool }, bodies) {
  const { picked } = await chooseOffer(catalog, {
    text,
    inPlay: new Map(),
    required: tool ? [tool] : [],
    maxTools: 128,
  });
  return bodies.map((body) => ({ ...body, tools: body.tools.filter(({ name }) => picked.includes(name)) }));
}
