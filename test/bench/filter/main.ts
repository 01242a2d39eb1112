import { cpus } from "node:os";
import { measureBilling } from "./billing.ts";
import { measureCpu } from "./cpu.ts";
import { mean, measureQuality } from "./quality.ts";
import { publicSets, writtenSet } from "./sets.ts";

const sets = publicSets();
if (sets.length === 0)
  console.error("Set TOOLROUND_TEST_DATA to measure the public sets, CPU at 4,000 tools and billing.");
const large = sets.filter(({ tools }) => tools.length >= 500);

const report = { quality: [], cpu: [], billing: [], targets: [] };
for (const set of [...sets, writtenSet("workplace"), writtenSet("operations")])
  report.quality.push(await measureQuality(set));
for (const set of [writtenSet("workplace"), ...large]) report.cpu.push(await measureCpu(set));
for (const set of large) report.billing.push(...(await measureBilling(set)));

if (sets.length > 0) {
  const column = (name) => report.quality.filter((row) => row.missesOverBaseline).map((row) => row[name]);
  const atMost = (target, value, most) => ({ target, value, bound: most, met: value <= most });
  const atLeast = (target, value, least) => ({ target, value, bound: least, met: value >= least });
  report.targets = [
    atMost(
      "misses over the baseline's, geometric mean",
      Math.exp(mean(column("missesOverBaseline").map(Math.log))),
      0.5,
    ),
    atMost("misses over the baseline's, worst set", Math.max(...column("missesOverBaseline")), 1),
    atLeast("recall at 10, mean", mean(column("recallAt10")), mean(sets.map(({ baseline }) => baseline))),
    atLeast("silent small talk, worst set", Math.min(...column("silentSmallTalk")), 80),
    atMost("ms per message, worst set", Math.max(...report.cpu.map(({ perMessageMs }) => perMessageMs)), 1),
    atMost(
      "billed tokens over the cheaper way's, worst case",
      Math.max(...report.billing.map(({ ratio }) => ratio)),
      0.5,
    ),
  ];
}

const rounded = JSON.stringify(
  { machine: cpus()[0].model, ...report },
  (_, value) => (typeof value === "number" ? Number(value.toFixed(2)) : value),
  2,
);
if (process.argv.includes("--json")) console.log(rounded);
else for (const part of Object.values(JSON.parse(rounded))) if (part.length > 0) console.table(part);
