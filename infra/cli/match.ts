import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import * as z from "zod";
import { chooseOffer } from "../../shared/selection/offer.ts";
import type { Catalog } from "../../shared/selection/offer-types.ts";
import { toText } from "../../shared/util/bytes.ts";
import { messageOf } from "../../shared/util/errors.ts";
import { BuildError, summarize } from "../build/build-error.ts";
import { explainer } from "../search-index/explain.ts";
import { listedCatalog } from "../search-index/listed-catalog.ts";
import { type Arguments, type Command, UsageError } from "./command.ts";
import { columns, printable } from "./output.ts";
import { projectFlags, readProjectFlags } from "./project-flags.ts";

const toolList = z.array(
  z.object({
    name: z.string().min(1),
    description: z
      .string()
      .nullish()
      .transform((text) => text ?? ""),
    parameters: z
      .record(z.string(), z.unknown())
      .nullish()
      .transform((schema) => schema ?? {}),
    examples: z.array(z.string()).optional(),
    always: z.boolean().optional(),
  }),
);
const queryLine = z.object({ query: z.string() });

export const command: Command = {
  usage: "match [TEXT]",
  takesWords: true,
  flags: {
    catalog: { value: "FILE", help: "A list such as --list-tools --json prints, in place of the project's tools" },
    ...projectFlags,
  },
  async run(args) {
    if (args.words.length === 0 && process.stdin.isTTY) {
      throw new UsageError('Give a message to match, or pipe in lines of {"query": "..."}.');
    }
    const catalog = await openCatalog(args);
    await (args.words.length > 0 ? explain(catalog, args.words.join(" ")) : answerLines(catalog));
    return 0;
  },
};

async function openCatalog(args: Arguments): Promise<Catalog> {
  const file = args.value("catalog");
  if (file !== undefined) {
    return listedCatalog(parse(toolList, toText(await readFile(file)), file), readProjectFlags(args).flags.tools);
  }
  const { tools, settings, env } = await (await import("./open-project.ts")).openProject(args);
  const listed = tools.map(({ entry, tool, permitted }) => {
    return { ...entry, parameters: JSON.parse(entry.schema), examples: permitted ? tool.examples : undefined };
  });
  return listedCatalog(listed, settings.tools, env);
}

const firstOffer = (catalog: Catalog, text: string) =>
  chooseOffer(catalog, { text, inPlay: new Map(), required: [], maxTools: Number.POSITIVE_INFINITY });

async function explain(catalog: Catalog, text: string): Promise<void> {
  const { picked, finder } = await firstOffer(catalog, text);
  const why = await explainer(catalog, text);
  const rows = picked.map((name) => {
    const { score, reasons } = why(name);
    return [`${score?.toFixed(2) ?? "   -"}  ${name}`, reasons.join("; ")] as const;
  });
  const permitted = catalog.app.tools.filter(catalog.permitted).length;
  console.log(`Picked ${picked.length} of ${permitted} tools.${finder ? ` ${finder.name} searches the rest.` : ""}`);
  if (rows.length > 0) console.log(printable(columns(rows)));
}

async function answerLines(catalog: Catalog): Promise<void> {
  let number = 0;
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })) {
    number++;
    if (!line.trim()) continue;
    const { query } = parse(queryLine, line.trim(), `Line ${number}`);
    console.log(JSON.stringify({ tools: (await firstOffer(catalog, query)).picked }));
  }
}

function parse<T>(shape: z.ZodType<T>, json: string, place: string): T {
  try {
    return shape.parse(JSON.parse(json));
  } catch (error) {
    if (!(error instanceof z.ZodError)) throw new BuildError(`${place}: ${messageOf(error)}`);
    const problems = error.issues.map(({ path, message }) => [place, z.core.toDotPath(path) || [], message].flat());
    throw new BuildError(summarize(problems.map((parts) => parts.join(": "))));
  }
}
