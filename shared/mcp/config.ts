import type { Duration } from "../util/duration.ts";

/** An MCP server whose tools the model may use. In its texts, `${NAME}` is read from the environment. */
export interface McpServerConfig {
  /** A Streamable HTTP endpoint. */
  url?: string;
  headers?: Record<string, string>;
  /** The variable that holds a bearer token. */
  tokenEnv?: string;
  /** A stdio server, for local commands only. */
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  cwd?: string;
  /** For each call. Defaults to `limits.toolTime`. */
  timeout?: Duration;
  /** Goes before each tool's name. Defaults to the server's name. */
  prefix?: string;
  only?: string[];
  except?: string[];
  /** All of its tools, or those named. What the server says about its own tools is not trusted. */
  requiresApproval?: boolean | string[];
}

/** Serving our own tools at `/mcp`. */
export type McpServingConfig = boolean | { agent?: string };
