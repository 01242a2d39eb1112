import type { Duration } from "../util/duration.ts";

/** An MCP server whose tools the model may use. */
export interface McpServerConfig {
  /** A Streamable HTTP endpoint. */
  url?: string;
  /** A stdio server, for local commands only. */
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  /** `${NAME}` in a value is read from the environment. */
  headers?: Record<string, string>;
  /** The variable that holds a bearer token. */
  tokenEnv?: string;
  timeout?: Duration;
  prefix?: string;
  only?: string[];
  except?: string[];
  requiresApproval?: boolean | string[];
}

/** Serving our own tools at `/mcp`. */
export type McpServingConfig = boolean | { agent?: string };
