import { isRecord, type JsonSchema } from "../util/json.ts";
import { carriesMeaning } from "./common-words.ts";
import { pairOf, rootOf, stemOf, wordsIn } from "./words.ts";

export interface IndexedTool {
  name: string;
  description: string;
  parameters: JsonSchema;
  examples?: readonly string[] | undefined;
}

/** How often each term occurs in a tool, and how many words the tool has, both weighted by field. */
export interface ToolTerms {
  counts: Map<string, number>;
  length: number;
}

type Field = [text: string, weight: number];

const weights = { name: 2, description: 1, example: 1, parameter: 1, parameterDescription: 0.8, choice: 0.5 };
const deepestSchema = 8;

export function termsOfTool({ name, description, parameters, examples = [] }: IndexedTool): ToolTerms {
  const counts = new Map<string, number>();
  const count = (term: string | undefined, weight: number) =>
    term && counts.set(term, (counts.get(term) ?? 0) + weight);
  let length = 0;
  const own: Field[] = [[name, weights.name], [description, weights.description], ...fieldsOf(parameters, 0)];
  const fields = [...own, ...examples.map((example): Field => [example, weights.example])];
  for (const [i, [text, weight]] of fields.entries()) {
    let previous: string | undefined;
    for (const stem of wordsIn(text).filter(carriesMeaning).map(stemOf)) {
      count(stem, weight);
      count(rootOf(stem), weight);
      count(previous && pairOf(previous, stem), weight);
      previous = stem;
      // Examples must not weaken the tool's own words.
      if (i < own.length) length += weight;
    }
  }
  return { counts, length };
}

function* fieldsOf(schema: unknown, depth: number): Generator<Field> {
  if (!isRecord(schema) || depth > deepestSchema) return;
  // What is nested says less about the tool's purpose, and there can be a great deal of it.
  const share = 1 / Math.max(1, depth);
  const { description, enum: choices, properties, items, anyOf, oneOf, allOf, $defs, definitions } = schema;
  if (typeof description === "string") yield [description, weights.parameterDescription * share];
  for (const choice of [choices, schema.const].flat()) {
    if (typeof choice === "string") yield [choice, weights.choice * share];
  }
  for (const [name] of entriesOf(properties)) yield [name, weights.parameter / (depth + 1)];
  const named = [properties, $defs, definitions].flatMap(entriesOf).map(([, child]) => child);
  for (const child of [named, items, anyOf, oneOf, allOf].flat()) yield* fieldsOf(child, depth + 1);
}

const entriesOf = (value: unknown) => (isRecord(value) ? Object.entries(value) : []);
