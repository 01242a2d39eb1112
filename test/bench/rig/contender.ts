import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { startOutside } from "./outside.ts";
import { scratch } from "./scratch.ts";
import { catalogOf, scriptOf } from "./script.ts";
import { startWorkerd } from "./workerd.ts";

// A contender is `{ name, build(options), client(url) }`, where the client has `turn`, `approve`, `stream` and `seed`.

/** Starts a built contender in a workerd of its own. Each step then checks that the work was really done. */
export async function start(contender, worker, { tools = 50, state = scratch(), probed, flags } = {}) {
  const outside = await startOutside();
  outside.tools = catalogOf(contender.filters ? 2 : tools)
    .slice(0, contender.filters ? 1 : tools)
    .map(({ name }) => name);
  if (probed) copyFileSync(join(import.meta.dirname, "probe.js"), join(worker.folder, "probe.js"));
  const modules = probed ? ["probe.js", ...worker.modules] : worker.modules;
  const workerd = await startWorkerd({ ...worker, modules }, outside, { state, flags });
  const client = contender.client(workerd.url);

  async function checked(calls, step) {
    const before = outside.calls;
    const text = await step().finally(() =>
      assert.deepEqual(outside.faults, [], `${contender.name}: ${outside.faults}`),
    );
    assert.equal(outside.calls - before, calls, `${contender.name} made ${outside.calls - before} model calls.`);
    return text;
  }
  const answered = (text, turn) => assert.ok(text?.startsWith(`[answer ${turn}]`), `${contender.name} said: ${text}`);

  return {
    ...workerd,
    name: contender.name,
    outside,
    seed: client.seed,
    /** Two rounds: the model calls a tool, which runs, and then it answers. */
    turn: async (id, turn, options) =>
      answered(await checked(2, () => client.turn(id, scriptOf(turn, options).question)), turn),
    pause: (id, turn) => checked(1, () => client.turn(id, scriptOf(turn, { tool: "refund_order" }).question)),
    resume: async (id, turn) => answered(await checked(1, () => client.approve(id)), turn),
    async stream(id, deltas, pause) {
      const text = await checked(1, () => client.stream(id, `Say ${deltas} words, ${pause} ms apart.`));
      assert.equal(new Set(text.match(/w\d+ /g)).size, deltas, `${contender.name} lost deltas.`);
    },
    async stop() {
      await workerd.stop();
      outside.close();
    },
  };
}

/** The CPU milliseconds that the work takes in that process. */
export async function cpuOf(running, work) {
  const before = await running.cpu();
  await work();
  return (await running.cpu()) - before;
}

export const median = (values) => {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
};

/** Samples each in turn, starting one further on each time. Gives each field's median for each name. */
export async function interleave(contenders, passes, sample, { discard = 0 } = {}) {
  const samples = new Map(contenders.map(({ name }) => [name, []]));
  for (let pass = 0; pass < passes + discard; pass++) {
    for (const i of contenders.keys()) {
      const contender = contenders[(i + pass) % contenders.length];
      const value = await sample(contender, pass);
      if (pass >= discard) samples.get(contender.name).push(value);
    }
  }
  const medians = (values) =>
    Object.fromEntries(Object.keys(values[0]).map((key) => [key, median(values.map((value) => value[key]))]));
  return Object.fromEntries([...samples].map(([name, values]) => [name, medians(values)]));
}

export const pluck = (byName, field) =>
  Object.fromEntries(Object.entries(byName).map(([name, row]) => [name, row[field]]));

/** All of a built Worker's modules, as wrangler counts them. */
export const gzipKibibytes = ({ folder, modules }) =>
  gzipSync(Buffer.concat(modules.map((name) => readFileSync(join(folder, name))))).length / 1024;
