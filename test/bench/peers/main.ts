import { parseArgs } from "node:util";
import { printFigures } from "../rig/report.ts";
import { cases } from "./cases.ts";
import { ratiosOf, targets } from "./ratios.ts";

// npm run bench -- peers [CASE...] [--quick] [--only TEXT]... [--json]

const { values: flags, positionals } = parseArgs({
  args: process.argv.slice(3),
  allowPositionals: true,
  options: { json: { type: "boolean" }, quick: { type: "boolean" }, only: { type: "string", multiple: true } },
});
const chosen = positionals.length > 0 ? positionals : Object.keys(cases);
const unknown = chosen.find((name) => !Object.hasOwn(cases, name));
if (unknown) throw new Error(`There is no case "${unknown}". Use ${Object.keys(cases).join(", ")}.`);

const effort = flags.quick ? { passes: 3, warmUp: 50 } : { passes: 9, warmUp: 300 };
const among = (contenders) =>
  contenders.filter(({ name }) => flags.only?.some((text) => name.startsWith(text)) ?? true);

const figures = {};
for (const name of chosen) {
  console.error(`Measuring ${name}…`);
  const measured = await cases[name]({ among, ...effort });
  if (!flags.json) printFigures(measured);
  Object.assign(figures, measured);
}

const ratios = ratiosOf(figures);
if (flags.json) console.log(JSON.stringify({ ratios, targets, figures }, null, 2));
else {
  console.log("Figures are CPU milliseconds, but for the bundle (gzip KiB) and what is stored (bytes).");
  for (const [key, ratio] of Object.entries(ratios)) {
    const verdict = key in targets ? `${ratio <= targets[key] ? "meets" : "MISSES"} ${targets[key]}` : "";
    console.log(key.padEnd(22), ratio.toFixed(2), verdict);
  }
}
