import { chatAgent, durable, empty, ours, stock, tuned } from "./cases.ts";

export const targets = {
  cold50: 0.5,
  cold500: 0.33,
  round10: 0.5,
  round200: 0.5,
  round2000: 0.5,
  resume: 0.5,
  durableRound: 0.25,
  streamBurst: 0.2,
  streamPaced: 0.6,
  bundle: 0.5,
  storedBytes: 0.5,
};

const sized = (name) => [10, 200, 2000].map((size) => `${name}${size}`);

/** Our cost over the cheapest rival's, at the worst of the measurements. The keys with a target have the cache warm. */
export function ratiosOf(figures) {
  const ratios = {};
  function add(key, measurements, { name }, rivals) {
    const rows = [measurements].flat().map((measurement) => figures[measurement] ?? {});
    const worst = Math.max(...rows.map((row) => row[name] / Math.min(...rivals.map((rival) => row[rival.name]))));
    if (!Number.isNaN(worst)) ratios[key] = Number(worst.toFixed(3));
  }

  for (const key of ["cold50", "cold500"]) {
    add(key, key, ours, stock);
    add(`${key}Tuned`, key, ours, [tuned]);
    add(`${key}Durable`, key, durable, [chatAgent]);
  }
  for (const [key, measurements] of [...sized("round").map((key) => [key, key]), ["resume", sized("resume")]]) {
    add(key, measurements, ours, stock);
    add(`${key}Empty`, measurements, empty, stock);
    add(`${key}Tuned`, measurements, ours, [tuned]);
    add(`${key}EmptyTuned`, measurements, empty, [tuned]);
  }
  add("durableRound", sized("durable"), durable, [chatAgent]);
  add("durableRoundEmpty", sized("evicted"), durable, [chatAgent]);
  for (const key of ["streamBurst", "streamPaced"]) add(key, key, ours, stock);
  add("bundle", "bundle", durable, [...stock, chatAgent]);
  add("bundleTuned", "bundle", durable, [tuned]);
  add("storedBytes", "storedBytes", durable, [chatAgent]);
  return ratios;
}
