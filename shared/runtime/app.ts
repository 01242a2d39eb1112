import type { Config } from "../config/config.ts";
import type { Provider } from "../providers/provider.ts";
import type { Tool } from "../tool/tool.ts";
import type { JsonObject } from "../util/json.ts";
import type { Caller } from "./identity.ts";
import type { Runtime } from "./runtime.ts";

/** What the build makes of a project. Whatever costs time to evaluate is behind a function. */
export interface App {
  config: Config;
  /** Command-line flags, which outrank the environment. */
  flags?: Config;
  /** Sorted by name. */
  tools: readonly CatalogTool[];
  /** The filter's index of `tools`, in their order. */
  index(): Promise<Uint8Array>;
  /** By the prefix of a model's name. Only those that the project uses are here. */
  providers: Record<string, () => Promise<Provider>>;
  /** The console's page, and the SHA-256 of its script in Base64. Absent when the build leaves it out. */
  console?(): Promise<{ html: ArrayBuffer; scriptHash: string }>;
  /** What answers at `/mcp`. Absent unless `mcp` is on. */
  mcp?(): Promise<{ serveMcp(runtime: Runtime, caller: Caller, request: Request, body: unknown): Promise<Response> }>;
  /** True under `toolround dev` and other local commands, and never in a deployment. */
  local?: boolean;
}

/** What is known of a tool without evaluating its code. */
export interface CatalogTool {
  name: string;
  description: string;
  /** The file, package or MCP server that it came from. */
  source: string;
  /** Its JSON Schema as text, parsed only when needed. */
  schema: string;
  /** The schema for each provider whose dialect needs another. */
  fitted?: Record<string, string>;
  /** A short hash of the name, description, schema, `strict` and provider options. */
  digest: string;
  strict?: boolean;
  /** Each provider's share of `providerOptions`, inherited ones included. */
  providerOptions?: Record<string, JsonObject>;
  always?: boolean;
  /** One of the tools that manage a crew. */
  crew?: boolean;
  /** Whether it has an `available` to ask. */
  conditional?: boolean;
  /** Absent when the deployment rejects the tool, whose code and schema are then not bundled. */
  load?(): Promise<Tool>;
}
