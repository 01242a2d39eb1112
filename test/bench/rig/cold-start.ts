import { interleave, start } from "./contender.ts";
import { scratch, write } from "./scratch.ts";

/** What workerd itself takes to start and answer. It is taken off every cold start. */
const nothing = {
  name: "an empty Worker",
  build() {
    const folder = scratch();
    write(folder, "index.js", "export default { fetch: () => new Response() };");
    return { folder, modules: ["index.js"] };
  },
  client: () => ({}),
};

/** CPU milliseconds from the start of the process to the end of its first turn, by contender. */
export async function coldStart(contenders, tools, passes) {
  const built = [];
  for (const contender of [nothing, ...contenders])
    built.push({ ...contender, worker: await contender.build({ tools, stream: Boolean(contender.durable) }) });
  const results = await interleave(built, passes * 3, async (contender) => {
    const running = await start(contender, contender.worker, { tools });
    await (contender.name === nothing.name ? fetch(running.url) : running.turn("first", 0));
    const cpu = await running.cpu();
    await running.stop();
    return { cpu };
  });
  return Object.fromEntries(contenders.map(({ name }) => [name, results[name].cpu - results[nothing.name].cpu]));
}
