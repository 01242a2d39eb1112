import { coldStart } from "../rig/cold-start.ts";
import { cpuOf, gzipKibibytes, median, pluck, start } from "../rig/contender.ts";
import { toolround } from "../rig/ours.ts";
import { measureRounds } from "../rig/rounds.ts";

const all = Object.entries({
  "anthropic/claude-sonnet-5-6": {},
  "openai/gpt-6.1-terra": { OPENAI_API_KEY: "mock" },
  "gemini/gemini-3.8-flash": { GEMINI_API_KEY: "mock" },
  "deepseek/deepseek-flash": { DEEPSEEK_API_KEY: "mock" },
  "compatible/llama": { COMPATIBLE_BASE_URL: "http://compatible.invalid/v1" },
  "bedrock/anthropic.claude-sonnet-5-6": {
    AWS_ACCESS_KEY_ID: "mock",
    AWS_SECRET_ACCESS_KEY: "mock",
    AWS_REGION: "us-east-1",
  },
}).map(([model, variables]) => {
  // So that no provider is spared the long history by a summary of it.
  const config = { model, models: { [model]: { contextWindow: 10_000_000 } } };
  return toolround(model.split("/")[0], { config, variables, stream: false });
});

export async function providers({ among, passes, warmUp }) {
  const contenders = among(all);
  const [gzipKiB, burstMs] = [{}, {}];
  for (const contender of contenders) {
    const worker = await contender.build({ tools: 50, stream: true });
    gzipKiB[contender.name] = gzipKibibytes(worker);
    const running = await start(contender, worker);
    const samples = [];
    for (let pass = 0; pass < passes + 2; pass++)
      samples.push(await cpuOf(running, () => running.stream(`s${pass}`, 2000, 0)));
    burstMs[contender.name] = median(samples.slice(2));
    await running.stop();
  }
  const rounds = await measureRounds(contenders, { sizes: [10, 2000], passes, warmUp });
  const coldMs = await coldStart(contenders, 50, passes);
  return { gzipKiB, coldMs, round10Ms: pluck(rounds[10], "round"), round2000Ms: pluck(rounds[2000], "round"), burstMs };
}
