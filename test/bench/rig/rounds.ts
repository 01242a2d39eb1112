import { cpuOf, interleave, start } from "./contender.ts";
import { scratch } from "./scratch.ts";

/** Each sample is ten turns, spread over so many conversations that the history stays near its size. */
function planOf(messages) {
  const span = Math.min(Math.max(Math.floor(messages / 40), 1), 10);
  return { span, width: Math.floor(10 / span), seeded: Math.floor(messages / 4 - span / 2) - 1 };
}

const range = (length) => Array.from({ length }, (_, i) => i);

/**
 * CPU milliseconds per round, by history size and contender. `first` is a conversation's first turn in that process,
 * and `round` is the later ones. With `resume`, it is the round that follows an approval.
 */
export async function measureRounds(contenders, { sizes, passes, warmUp, stream = false, resume = false }) {
  // A short history's samples are quick, and so the noisiest.
  const passesAt = (messages) => (messages < 1000 ? passes * 5 : passes);
  const idsOf = (messages, pass) => range(planOf(messages).width).map((i) => `m${messages}-${pass}-${i}`);
  const seed = async (running, messages, pass) => {
    for (const id of idsOf(messages, pass)) await running.seed(id, planOf(messages).seeded);
  };

  const all = [];
  for (const contender of contenders) {
    const [worker, state] = [await contender.build({ tools: 50, stream }), scratch()];
    if (contender.durable) {
      // Seeded by an earlier process, so that no object is in memory yet.
      const seeder = await start(contender, worker, { state, probed: true });
      for (const messages of sizes)
        for (const pass of range(passesAt(messages) + 1)) await seed(seeder, messages, pass);
      await seeder.stop();
    }
    const running = await start(contender, worker, { state });
    for (const i of range(warmUp)) {
      const [id, turn] = [`warm-${Math.floor(i / 10)}`, i % 10];
      await (resume ? running.pause(id, turn).then(() => running.resume(id, turn)) : running.turn(id, turn));
    }
    all.push({ ...running, durable: contender.durable });
  }

  async function sample(running, messages, pass) {
    const { span, seeded } = planOf(messages);
    const ids = idsOf(messages, pass);
    const inEach = async (step, turn) => {
      for (const id of ids) await running[step](id, turn);
    };
    if (!running.durable) await seed(running, messages, pass);
    const first = (await cpuOf(running, () => inEach("turn", seeded))) / (2 * ids.length);
    let total = 0;
    for (const turn of range(span).map((i) => seeded + 1 + i)) {
      if (resume) await inEach("pause", turn);
      total += await cpuOf(running, () => inEach(resume ? "resume" : "turn", turn));
    }
    return { first, round: total / (span * ids.length * (resume ? 1 : 2)) };
  }

  const results = {};
  for (const messages of sizes)
    results[messages] = await interleave(all, passesAt(messages), (running, pass) => sample(running, messages, pass), {
      discard: 1,
    });
  for (const running of all) await running.stop();
  return results;
}
