import type { ToolsConfig } from "../config/config.ts";
import type { ToolSpec } from "../conversation/content.ts";
import type { App, CatalogTool } from "../runtime/app.ts";
import type { Env } from "../runtime/identity.ts";
import type { Clock, LogLine } from "../runtime/platform.ts";

/** The catalogue as one turn may see it. */
export interface Catalog {
  app: Pick<App, "tools" | "index">;
  settings: ToolsConfig;
  env: Env;
  /** Times a plugged-in ranker. */
  clock?: Clock;
  /** Hears of a ranker's failure. */
  log?(line: LogLine): void;
  /** Whether the tool is bundled and passes the allow and reject lists. Cheap. */
  permitted(tool: CatalogTool): boolean;
  /** May evaluate the tool's code, so ask it only of tools that are about to be offered. */
  available(tool: CatalogTool): Promise<boolean>;
}

export interface OfferRequest {
  /** The new message. Empty in the middle of a turn, and in a turn that only reports a late outcome. */
  text: string;
  /**
   * What the model is offered now, in order, each with the number of the last turn that picked or called it.
   * Once `find_tools` is among them, it stays.
   */
  inPlay: ReadonlyMap<string, number>;
  /** Names that must be in: a forced choice, and the hits of `find_tools`. */
  required: readonly string[];
  /** The provider's own limit. */
  maxTools: number;
}

export interface Offer {
  /** All the catalogue tools to offer from now on. Of those that were filtered, the ones that stay keep their order. */
  tools: CatalogTool[];
  /** The names that this request chose, best first. */
  picked: string[];
  /** The definition of `find_tools`, when it is to be offered. It must not change from turn to turn. */
  finder?: ToolSpec;
}
