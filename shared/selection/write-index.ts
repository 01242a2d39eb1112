import type { JsonSchema } from "../util/json.ts";
import { encodeIndex, type Postings } from "./index-format.ts";
import { termsIn } from "./words.ts";

export interface IndexedTool {
  name: string;
  description: string;
  parameters: JsonSchema;
  examples?: string[];
}

/** Indexes the tools by their own words. */
export function writeIndex(tools: readonly IndexedTool[]): Uint8Array {
  const postings: Postings = new Map();
  tools.forEach(({ name, description, examples = [] }, position) => {
    for (const term of termsIn([name, description, ...examples].join(" "))) {
      postings.set(term, (postings.get(term) ?? new Map()).set(position, 1));
    }
  });
  return encodeIndex(postings);
}
