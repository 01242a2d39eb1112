/** A call that a message asks for. The arguments are JSON text. */
export interface Wish {
  name: string;
  arguments: string;
}

const wish = (name: string, args: object): Wish => ({ name, arguments: JSON.stringify(args) });
const disk = (args: object) => wish("disk_tool", args);
const unquoted = (text = "") => text.replace(/^["'“‘](.*)["'”’]$/s, "$1");

const path = String.raw`(?:the )?(?:file )?["']?([\p{L}\p{N}_./-]*[\p{L}\p{N}_])["']?`;
const rule = (pattern: string) => new RegExp(pattern, "iu");

const operators: Record<string, string> = {
  plus: "+",
  minus: "-",
  times: "*",
  x: "*",
  "×": "*",
  "divided by": "/",
  "÷": "/",
};

/** The first rule that matches a clause decides. */
const rules: [RegExp, (found: (string | undefined)[]) => Wish | undefined][] = [
  [
    rule(`\\b(?:save|write) (.+) (?:to|as|in|into) ${path}`),
    ([, text, path]) => disk({ action: "write", path, text: unquoted(text) }),
  ],
  [
    rule(`\\boverwrite ${path} with (.+)`),
    ([, path, text]) => disk({ action: "write", path, text: unquoted(text), overwrite: true }),
  ],
  [rule(`\\b(?:delete|remove) ${path}`), ([, path]) => disk({ action: "delete", path })],
  [
    rule(`\\b(?:move|rename) ${path} to ${path}`),
    ([, path, destination]) => disk({ action: "move", path, destination }),
  ],
  [/\b(?:list|which|what|show)\b.*\bfiles\b/i, () => disk({ action: "list" })],
  [rule(`\\b(?:read|open) ${path}`), ([, path]) => disk({ action: "read", path })],
  [
    /\b(?:time|date|day)\b(?:.* in ([\p{L}/_ -]+))?/iu,
    ([, place]) => wish("current_date_time_tool", { timezone: place && zoneOf(place) }),
  ],
  [/.*\d.*/, ([clause = ""]) => sum(clause)],
];

function sum(clause: string): Wish | undefined {
  const symbols = clause.replace(
    /\b(?:plus|minus|times|x|divided by)\b|[×÷]/gi,
    (word) => operators[word.toLowerCase()] ?? word,
  );
  const runs = symbols.replace(/% of\b/g, " / 100 *").match(/(?:[a-z]\w*\(|[\d.,\s()+*/^%-])+/gi) ?? [];
  const expression = runs.find((run) => /[\d)]\s*[-+*/^%].*\d|\w\(.*\d/.test(run));
  return expression ? wish("calculator", { expression: expression.replace(/^[\s,]+|[\s.,]+$/g, "") }) : undefined;
}

/** "New York" is `America/New_York`. What is no city is left for the tool to judge. */
function zoneOf(place: string): string {
  const name = place.replace(/ (?:right now|now|today|please)\b.*/i, "").trim();
  const ending = `/${name.replaceAll(" ", "_").toLowerCase()}`;
  return Intl.supportedValuesOf("timeZone").find((zone) => zone.toLowerCase().endsWith(ending)) ?? name;
}

const longestRequest = 500;

/** Splits only outside quotes and before a word that starts a request, so that "salt and pepper" stays whole. */
const clauseBreak =
  /(?:[;?\n]|,? and(?: then)?|, then)\s*(?=what|which|calculate|save|write|overwrite|delete|remove|move|rename|list|read|the (?:time|date))(?=(?:[^"]*"[^"]*")*[^"]*$)/i;

export function wishesIn(text: string): Wish[] {
  const named = /^\s*call ([\w-]+)(?: with)?\s*(\{.*)?$/is.exec(text);
  if (named?.[1]) return [{ name: named[1], arguments: named[2] ?? "{}" }];
  // Cutting a request short could save half of a text.
  if (text.length > longestRequest) return [];
  return text.split(clauseBreak).flatMap((clause) => {
    for (const [pattern, toWish] of rules) {
      const found = pattern.exec(clause);
      if (found) return toWish(found) ?? [];
    }
    return [];
  });
}
