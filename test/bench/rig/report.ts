/** Prints `{ column: { row: figure } }` as a table. */
export function printFigures(figures) {
  const rows = {};
  for (const [column, byRow] of Object.entries(figures))
    for (const [row, figure] of Object.entries(byRow))
      rows[row] = { ...rows[row], [column]: Number(figure.toPrecision(3)) };
  console.table(rows);
}
