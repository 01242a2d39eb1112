import { flags, runCases } from "../rig/run-cases.ts";
import { cases } from "./cases.ts";
import { ratiosOf, targets } from "./ratios.ts";

const figures = await runCases(cases);
const ratios = ratiosOf(figures);
if (flags.json) console.log(JSON.stringify({ ratios, targets, figures }, null, 2));
else {
  console.log("Figures are CPU milliseconds, but for the bundle (gzip KiB) and what is stored (bytes).");
  for (const [key, ratio] of Object.entries(ratios)) {
    const verdict = key in targets ? `${ratio <= targets[key] ? "meets" : "MISSES"} ${targets[key]}` : "";
    console.log(key.padEnd(22), ratio.toFixed(2), verdict);
  }
}
