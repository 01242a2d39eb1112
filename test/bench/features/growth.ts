import { coldStart } from "../rig/cold-start.ts";
import { cpuOf, median, start } from "../rig/contender.ts";
import { toolround } from "../rig/ours.ts";

/** The median CPU of a round, in conversations of three turns. */
async function roundOf(running, passes, options) {
  const samples = [];
  for (let pass = 0; pass < passes * 3; pass++) {
    const converse = async () => {
      for (const turn of [0, 1, 2]) await running.turn(`c${options?.bytes}-${pass}`, turn, options);
    };
    samples.push((await cpuOf(running, converse)) / 6);
  }
  return median(samples.slice(passes));
}

/** Ten times the catalogue and ten times the message, with default settings on Durable Objects. */
export async function growth({ passes }) {
  const contender = toolround("toolround", { durable: true, filter: true });
  const [firstTurnMs, roundMs] = [{}, {}];
  for (const tools of [50, 500, 5000]) {
    const worker = await contender.build({ tools });
    firstTurnMs[`${tools} tools`] = (await coldStart([{ ...contender, build: () => worker }], tools, passes)).toolround;
    const running = await start(contender, worker);
    roundMs[`${tools} tools`] = await roundOf(running, passes);
    for (const bytes of tools === 50 ? [5000, 50_000] : [])
      roundMs[`messages of ${bytes} bytes`] = await roundOf(running, passes, { bytes });
    await running.stop();
  }
  return { firstTurnMs, roundMs };
}
