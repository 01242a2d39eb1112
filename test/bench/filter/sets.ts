import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const linesOf = (...path) =>
  readFileSync(join(...path), "utf8")
    .trim()
    .split("\n");
const cellsOf = (file) => linesOf(import.meta.dirname, file).map((line) => line.split("|").map((cell) => cell.trim()));
const namesIn = (cell) => cell.match(/\S+/g) ?? [];

/** Tools in the manner of popular MCP servers, with terse requests. Model-written and model-labelled. */
export function writtenSet(name) {
  const tools = cellsOf(`${name}-tools.txt`).map(([name, description, fields]) => {
    const properties = Object.fromEntries(namesIn(fields).map((field) => [field, { type: "string" }]));
    return { name, description, parameters: { type: "object", properties } };
  });
  const requests = cellsOf(`${name}-requests.txt`).map(([query, needed]) => ({ query, tools: namesIn(needed) }));
  return { name, tools, requests };
}

/** Recall within 30 of AIA's filter (a TF-IDF cosine of at least 0.05), in percent, as measured with the sets. */
const baselines = { toole: 77.2, seal: 93.6, toolbench: 87.6 };

/** The public sets in `$TOOLROUND_TEST_DATA/tool-retrieval`, or none when that is absent. */
export function publicSets() {
  const folder = join(process.env.TOOLROUND_TEST_DATA ?? "", "tool-retrieval");
  if (!existsSync(folder)) return [];
  return Object.entries(baselines).map(([name, baseline]) => ({
    name,
    baseline,
    tools: JSON.parse(readFileSync(join(folder, name, "tools.json"), "utf8")),
    requests: linesOf(folder, name, "queries.jsonl").map((line) => JSON.parse(line)),
  }));
}
