import { evidenceFor } from "../../shared/selection/evidence.ts";
import { hashOf, openIndex, visitPostings } from "../../shared/selection/index-format.ts";
import { namedTools } from "../../shared/selection/named-tools.ts";
import type { Catalog } from "../../shared/selection/offer-types.ts";
import { readQuery } from "../../shared/selection/query.ts";
import { rankTools } from "../../shared/selection/rank.ts";

const mostWords = 6;

/** Gives, for the name of a tool that the text picked, its score in the built-in index and the reasons for it. */
export async function explainer(catalog: Catalog, text: string) {
  const { tools } = catalog.app;
  const index = openIndex(await catalog.app.index());
  const query = readQuery(text);
  const named = namedTools(index, tools, text);
  const matches = rankTools(index, tools, query, catalog.permitted);
  const evidence = query.clauses.flatMap(({ terms }) => evidenceFor(index, terms));

  /** The message's words that speak for a tool, strongest first. */
  function wordsFor(position: number) {
    const found: { amount: number; said: string; own: boolean }[] = [];
    for (const { key, weight, terms } of evidence) {
      visitPostings(index, hashOf(key), (tool, fit) => {
        if (tool !== position) return;
        found.push(...terms.map((term) => ({ amount: weight * fit, said: term.said, own: term.key === key })));
      });
    }
    found.sort((a, b) => b.amount - a.amount);
    const own = new Set(found.filter(({ own }) => own).map(({ said }) => said));
    return { own, related: new Set(found.map(({ said }) => said)).difference(own) };
  }

  return (name: string): { score: number | undefined; reasons: string[] } => {
    const position = tools.findIndex((tool) => tool.name === name);
    const score = matches.find(({ tool }) => tool.name === name)?.score;
    const { own, related } = wordsFor(position);
    const reasons = [
      tools[position]?.always && "always offered",
      named.some((tool) => tool.name === name) && "named",
      own.size > 0 && `has ${quoted(own)}`,
      related.size > 0 && `related to ${quoted(related)}`,
    ].filter((reason) => typeof reason === "string");
    if (reasons.length > 0) return { score, reasons };
    if (score) return { score, reasons: ["its name begins like that of a better match"] };
    return { score, reasons: [catalog.settings.autoFilter === false ? "the filter is off" : "chosen by the ranker"] };
  };
}

const quoted = (words: Set<string>): string =>
  [...words]
    .slice(0, mostWords)
    .map((word) => `"${word}"`)
    .join(", ");
