import { coldStart } from "../rig/cold-start.ts";
import { cpuOf, gzipKibibytes, interleave, pluck, start } from "../rig/contender.ts";
import { toolround } from "../rig/ours.ts";
import { measureRounds } from "../rig/rounds.ts";
import { buildPeer } from "./build-peer.ts";
import { chatAgentClient, peerClient } from "./clients.ts";

const peer = (name, file) => ({ name, build: (options) => buildPeer(file, options), client: peerClient });

export const stock = [peer("ai", "ai"), peer("@openai/agents", "openai-agents"), peer("langgraph", "langgraph")];
export const tuned = peer("ai, tuned", "ai-tuned");
export const chatAgent = {
  name: "chat agent",
  durable: true,
  build: (options) => buildPeer("chat-agent", { ...options, durable: true }),
  client: chatAgentClient,
};

export const ours = toolround("toolround");
export const empty = toolround("toolround, cache empty", { forget: true });
export const durable = toolround("toolround, durable", { durable: true });
const filtering = toolround("toolround, filter on", { filter: true });

const sizes = [10, 200, 2000];

const bySize = (results, key, field) =>
  Object.fromEntries(sizes.map((size) => [key(size), pluck(results[size], field)]));

/** Each case takes a filter on its contenders, and gives `{ measurement: { contender: figure } }`. */
export const cases = {
  async cold({ among, passes }) {
    const contenders = among([ours, filtering, durable, ...stock, tuned, chatAgent]);
    return { cold50: await coldStart(contenders, 50, passes), cold500: await coldStart(contenders, 500, passes) };
  },

  async round({ among, ...effort }) {
    const results = await measureRounds(among([ours, empty, filtering, ...stock, tuned]), { sizes, ...effort });
    return bySize(results, (size) => `round${size}`, "round");
  },

  async resume({ among, ...effort }) {
    const results = await measureRounds(among([ours, empty, ...stock, tuned]), { sizes, resume: true, ...effort });
    return bySize(results, (size) => `resume${size}`, "round");
  },

  async durable({ among, ...effort }) {
    const results = await measureRounds(among([durable, chatAgent]), { sizes, stream: true, ...effort });
    return {
      ...bySize(results, (size) => `durable${size}`, "round"),
      ...bySize(results, (size) => `evicted${size}`, "first"),
    };
  },

  async stream({ among, passes }) {
    const all = [];
    for (const contender of among([ours, durable, ...stock]))
      all.push(await start(contender, await contender.build({ tools: 50 })));
    const measure = async (pause, passes, discard) => {
      const sample = async (running, pass) => ({
        cpu: await cpuOf(running, () => running.stream(`s${pause}-${pass}`, 2000, pause)),
      });
      return pluck(await interleave(all, passes, sample, { discard }), "cpu");
    };
    const figures = {
      streamBurst: await measure(0, passes, 2),
      streamPaced: await measure(1, Math.ceil(passes / 3), 0),
    };
    for (const running of all) await running.stop();
    return figures;
  },

  async bundle({ among }) {
    const bundle = {};
    for (const contender of among([durable, ...stock, tuned, chatAgent])) {
      bundle[contender.name] = gzipKibibytes(await contender.build({ tools: 50 }));
    }
    return { bundle };
  },

  /** 25 turns, each with an approval, are 50 rounds. Growth is what the next 50 write, over what those did. */
  async stored({ among }) {
    const [storedBytes, storedGrowth] = [{}, {}];
    for (const contender of among([durable, chatAgent])) {
      const running = await start(contender, await contender.build({ tools: 50 }), { probed: true });
      const totals = [];
      for (let turn = 0; turn < 50; turn++) {
        await running.pause("stored", turn);
        await running.resume("stored", turn);
        await running.cpu();
        totals.push((await (await fetch(`${running.url}/written`)).json()) + running.outside.kvBytes);
      }
      storedBytes[contender.name] = totals[24];
      storedGrowth[contender.name] = totals[49] / totals[24] - 1;
      await running.stop();
    }
    return { storedBytes, storedGrowth };
  },
};
