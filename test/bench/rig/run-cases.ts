import { parseArgs } from "node:util";

// npm run bench -- NAME [CASE...] [--quick] [--only CONTENDER]... [--json]

export const { values: flags, positionals } = parseArgs({
  args: process.argv.slice(3),
  allowPositionals: true,
  options: { json: { type: "boolean" }, quick: { type: "boolean" }, only: { type: "string", multiple: true } },
});

/** Runs the cases that the command line names, or all. Each gives `{ column: { row: figure } }`. */
export async function runCases(cases) {
  const chosen = positionals.length > 0 ? positionals : Object.keys(cases);
  const unknown = chosen.find((name) => !Object.hasOwn(cases, name));
  if (unknown) throw new Error(`There is no case "${unknown}". Use ${Object.keys(cases).join(", ")}.`);

  const effort = flags.quick ? { passes: 3, warmUp: 50 } : { passes: 9, warmUp: 300 };
  const among = (all) => all.filter(({ name }) => flags.only?.some((text) => name.startsWith(text)) ?? true);
  const figures = {};
  for (const name of chosen) {
    console.error(`Measuring ${name}…`);
    const measured = await cases[name]({ among, ...effort });
    if (!flags.json) printTable(measured);
    for (const [column, rows] of Object.entries(measured)) figures[column] = { ...figures[column], ...rows };
  }
  return figures;
}

function printTable(figures) {
  const rows = {};
  for (const [column, byRow] of Object.entries(figures))
    for (const [row, figure] of Object.entries(byRow))
      rows[row] = { ...rows[row], [column]: Number(figure.toPrecision(3)) };
  console.table(rows);
}
