import { type IndexedTool, writeIndex } from "../../shared/selection/write-index.ts";
import { readThesaurus } from "./thesaurus.ts";

/** The filter's index of the tools, which come in the order of `App.tools`. */
export async function buildIndex(tools: readonly IndexedTool[]): Promise<Uint8Array> {
  return writeIndex(tools, readThesaurus());
}
